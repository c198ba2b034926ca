import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import spawnWithShims from "cross-spawn";
import { causeOf } from "../../common/errors.js";
import { packagePath } from "../../common/package.js";
import { endTree, MARK_VARIABLE } from "./tree.js";

const LONGEST_LINE = 4 * 1024 * 1024;
const DRAIN_MS = 2000;
const ASK_MS = 120_000;

export interface Launch {
  command: string;
  args: readonly string[];
  cwd: string;
  /** Changes to the runner's own variables. Undefined takes one away. */
  env?: NodeJS.ProcessEnv;
  /** Its stdin, for a program that is talked to. */
  input?: Readable;
}

export type Stream = "stdout" | "stderr";

export interface Exit {
  code: number | null;
  signal?: string;
  /** Why the program never started. */
  error?: string;
}

/** A private folder and the programs run from it, one at a time. Neither outlives the runner. */
export class ScratchFolder {
  private readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "forage-")));
  private readonly mark = randomUUID();
  private readonly reaper: ChildProcess;
  private readonly cleared: Promise<unknown>;

  private constructor() {
    this.reaper = spawn(process.execPath, [packagePath("dist", "reaper.js"), this.folder, this.mark], {
      cwd: tmpdir(),
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
      windowsHide: true,
    });
    this.reaper.stdin?.on("error", () => {});
    this.cleared = exitOf(this.reaper);
  }

  static async use<Result>(work: (scratch: ScratchFolder) => Promise<Result>): Promise<Result> {
    const scratch = new ScratchFolder();
    try {
      return await work(scratch);
    } finally {
      scratch.reaper.stdin?.end();
      await scratch.cleared;
    }
  }

  path(...parts: string[]): string {
    return join(this.folder, ...parts);
  }

  /** Makes a folder, and returns its path. */
  dir(...parts: string[]): string {
    mkdirSync(this.path(...parts), { recursive: true });
    return this.path(...parts);
  }

  /** A launch whose working folder and temporary files are in here. */
  contain({ env, ...launch }: Omit<Launch, "cwd">): Launch {
    const temporary = this.dir("tmp");
    return {
      ...launch,
      cwd: this.dir("work"),
      env: { ...env, TMPDIR: temporary, TEMP: temporary, TMP: temporary },
    };
  }

  /** Writes text and bytes as they are, and anything else as JSON, and returns the file's path. */
  write(name: string, content: string | object): string {
    const path = join(this.dir(dirname(name)), basename(name));
    const isPlain = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(path, isPlain ? content : JSON.stringify(content), { mode: 0o600 });
    return path;
  }

  /** Runs a program until it exits or `signal` aborts, and then ends whatever it has left running. */
  async run(
    launch: Launch,
    signal: AbortSignal,
    onLine: (line: string, stream: Stream) => void,
  ): Promise<Exit> {
    if (signal.aborted) return { code: null };
    const child = spawnWithShims(launch.command, launch.args, {
      cwd: launch.cwd,
      env: { ...process.env, ...launch.env, PWD: launch.cwd, [MARK_VARIABLE]: this.mark },
      stdio: [launch.input ? "pipe" : "ignore", "pipe", "pipe"],
      // In a group of its own, it gets no Ctrl-C that would look like a stop of its own making.
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    const exit = exitOf(child);
    if (child.pid === undefined) return exit;
    this.reaper.stdin?.write(`${child.pid}\n`);
    // A broken pipe says nothing that its exit will not.
    launch.input?.pipe(child.stdin!.on("error", () => {}));
    const streams = ["stdout", "stderr"] as const;
    const drained = Promise.all(streams.map((name) => eachLine(child[name]!, (line) => onLine(line, name))));

    await new Promise<unknown>((resolve) => {
      signal.addEventListener("abort", resolve);
      exit.then(resolve).finally(() => signal.removeEventListener("abort", resolve));
    });
    await endTree({ leader: child.pid, mark: this.mark, elder: this.reaper.pid ?? process.pid });
    this.reaper.stdin?.write("\n");
    // A process that got away may hold the pipes open for ever.
    await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })]);
    for (const name of streams) child[name]!.destroy();
    return exit;
  }

  /** Runs a program that has only something to say. */
  async ask(launch: Omit<Launch, "cwd">, signal?: AbortSignal): Promise<Exit & Record<Stream, string>> {
    const output = { stdout: "", stderr: "" };
    const patience = new AbortController();
    const stop = (): void => patience.abort();
    const timer = setTimeout(stop, signal?.aborted ? 0 : ASK_MS);
    signal?.addEventListener("abort", stop);
    const exit = await this.run({ ...launch, cwd: this.dir("work") }, patience.signal, (line, stream) => {
      output[stream] += `${line}\n`;
    });
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
    return { ...exit, ...output };
  }
}

/** "exited with status 1" */
export function describeExit({ code, signal, error }: Exit): string {
  if (error !== undefined) return `could not be started: ${error}`;
  return code === null ? `was ended by ${signal}` : `exited with status ${code}`;
}

function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    child.on("error", (error) => resolve({ code: null, error: causeOf(error) }));
    child.on("exit", (code, signal) => resolve({ code, signal: signal ?? undefined }));
  });
}

// An endless line is dropped whole: a cut could fall inside a key, whose halves would then go unrecognised.
function eachLine(stream: Readable, onLine: (line: string) => void): Promise<void> {
  let held = "";
  let isTooLong = false;
  const finish = (): void => {
    if (isTooLong) onLine("[a line over the limit of 4 MB was left out]");
    else if (held.trim() !== "") onLine(held.trimEnd());
    [held, isTooLong] = ["", false];
  };
  stream.setEncoding("utf8").on("data", (text: string) => {
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) finish();
      isTooLong ||= held.length + piece.length > LONGEST_LINE;
      held = isTooLong ? "" : held + piece;
    }
  });
  return new Promise((resolve) => stream.on("error", () => {}).on("close", () => resolve(finish())));
}
