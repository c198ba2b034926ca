import { once } from "node:events";
import { createWriteStream, mkdirSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { causeOf, errorCode, InputError, JobError } from "./errors.js";
import { exitStatusFor, STOP_SIGNALS } from "./signals.js";

type Pieces = Iterable<string | Uint8Array>;

const FAULTS_OF_THE_PATH = [
  "EACCES",
  "EPERM",
  "EISDIR",
  "ENOTDIR",
  "ENOENT",
  "EEXIST",
  "EROFS",
  "ENAMETOOLONG",
];

/**
 * Writes a file whole or not at all: an older one stays until the new one is complete.
 * Missing folders are made, and a name that ends in `.gz` is gzipped.
 */
export async function writeWhole(path: string, pieces: Pieces): Promise<void> {
  if (path === "") throw new InputError("The name of the file to write is empty. Give one.");
  const gzip = /\.gz$/i.test(path);
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe must not be replaced, and a folder is refused when it is opened.
    if (existing && !existing.isFile()) return await pour(pieces, path, gzip);
    const target = existing ? realpathSync(path) : path;
    mkdirSync(dirname(target), { recursive: true });
    await withDraft(dirname(target), async (draft) => {
      await pour(pieces, draft, gzip, existing?.mode);
      renameSync(draft, target);
    });
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    const Failure = FAULTS_OF_THE_PATH.includes(errorCode(error)!) ? InputError : JobError;
    throw new Failure(`${path} was not written: ${causeOf(error)}. Fix that, or name another file.`);
  }
}

async function pour(pieces: Pieces, path: string, gzip: boolean, mode?: number): Promise<void> {
  const file = createWriteStream(path, { mode });
  await once(file, "open");
  await (gzip ? pipeline(pieces, createGzip(), file) : pipeline(pieces, file));
}

/** Lends a file name in a folder, and leaves no such file behind, even on Ctrl-C. */
async function withDraft(folder: string, use: (draft: string) => Promise<void>): Promise<void> {
  const draft = join(folder, `.forage-${process.pid}-${Date.now()}.tmp`);
  const discard = (): void => {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
    rmSync(draft, { force: true });
  };
  const stop = (signal: NodeJS.Signals): void => {
    discard();
    process.exit(exitStatusFor(signal));
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    await use(draft);
  } finally {
    discard();
  }
}
