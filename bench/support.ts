import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { median } from "simple-statistics";
import { CLI_PATH } from "../src/common/package.js";

/** One line of the results: a ratio to a baseline from the same run, or a plain figure. */
export type Measurement = { what: string; target?: string; detail?: string } & (
  | { baseline: string; ratio: number }
  | { value: string }
);

export function benchPath(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

export async function inScratch<Result>(use: (dir: string) => Promise<Result>): Promise<Result> {
  const dir = mkdtempSync(join(tmpdir(), "forage-bench-"));
  try {
    return await use(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Runs a process to its end, and returns the seconds that it took and what it wrote to stderr. */
export async function timeProcess(
  command: string,
  args: string[],
): Promise<{ seconds: number; stderr: string }> {
  const started = performance.now();
  const child = spawn(command, args, { stdio: ["ignore", "ignore", "pipe"] });
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${code}: ${stderr}`);
  return { seconds: (performance.now() - started) / 1000, stderr };
}

/** The median of each measure. They take turns, so that a busy moment falls on all alike. */
export async function mediansOf(rounds: number, ...measures: (() => Promise<number>)[]): Promise<number[]> {
  const samples = measures.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) samples[index]!.push(await measure());
  }
  return samples.map((values) => median(values));
}

/** Node's flags that make a process tell its peak memory, for `peakMegabytes` to read. */
export const PEAK_MEMORY: string[] = ["--require", benchPath("peak-memory.cjs")];

export function peakMegabytes(stderr: string): number {
  return Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024;
}

/** A measure of the seconds that a command of forage takes. */
export function timeForage(...args: string[]): () => Promise<number> {
  return async () => (await timeProcess(process.execPath, [CLI_PATH, ...args])).seconds;
}

export function ratioOf(
  what: string,
  ours: number,
  baseline: string,
  theirs: number,
  target?: string,
  unit = "s",
): Measurement {
  return {
    what,
    baseline,
    ratio: ours / theirs,
    target,
    detail: `${ours.toPrecision(3)} ${unit} against ${theirs.toPrecision(3)}`,
  };
}
