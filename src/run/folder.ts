import { existsSync, mkdirSync, readdirSync, rmdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { causeOf, InputError } from "../common/errors.js";
import { lock } from "../log/lock.js";
import { readHeader } from "../log/reader.js";
import type { HeaderRecord } from "../log/records.js";
import { FRESH } from "../suite/read-suite.js";
import { type RecordedArm, readManifest } from "./manifest.js";

const LOG_NAME = /^(.+)\.jsonl(\.gz)?$/;

/** What a run's folder holds at one moment. Looking changes nothing, and the folder need not exist. */
export class RunFolder {
  readonly logDir: string;
  readonly arms: readonly RecordedArm[];
  /** The path of each session's log. */
  readonly logs = new Map<string, string>();
  private readonly headers = new Map<string, HeaderRecord | undefined>();

  constructor(readonly path: string) {
    if (existsSync(path) && !statSync(path).isDirectory()) throw unusable(path, "it is a file");
    this.logDir = resolve(path, "logs");
    this.arms = readManifest(path);
    // In reverse, so that a plain log wins over a gzipped copy.
    for (const name of existsSync(this.logDir) ? readdirSync(this.logDir).sort().reverse() : []) {
      const session = LOG_NAME.exec(name)?.[1];
      if (session !== undefined) this.logs.set(session, join(this.logDir, name));
    }
  }

  headerOf(session: string): HeaderRecord | undefined {
    const path = this.logs.get(session);
    if (path !== undefined && !this.headers.has(path)) this.headers.set(path, readHeader(path));
    return this.headers.get(path ?? "");
  }

  /** The seed that its runs used, on fresh maps or on all others. The logs tell if the manifest is lost. */
  seedOf(fresh: boolean): string | undefined {
    if (this.arms.length > 0) return this.arms.find(({ suite }) => (suite.hash === FRESH) === fresh)?.seed;
    for (const session of this.logs.keys()) {
      const header = this.headerOf(session);
      if (header?.run && (header.condition.suite === FRESH) === fresh) return header.seed;
    }
    return undefined;
  }
}

/**
 * Makes the folder, and keeps other runs out of it until the returned function is called.
 * A run that was refused before it wrote anything then leaves nothing behind.
 */
export function claimFolder(path: string): () => void {
  try {
    const isNew = mkdirSync(path, { recursive: true }) !== undefined;
    const unlock = lock(join(path, "run"), `The folder ${path}`);
    return () => {
      unlock();
      if (isNew && existsSync(path) && readdirSync(path).length === 0) rmdirSync(path);
    };
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall ? unusable(path, causeOf(error)) : error;
  }
}

function unusable(path: string, cause: string): InputError {
  return new InputError(`--out cannot be ${path}: ${cause}. Name a folder that you can write to.`);
}
