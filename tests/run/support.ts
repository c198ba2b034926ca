import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { forage } from "../support/cli.js";
import { fromJsonLines, logsIn, scratchDir } from "../support/files.js";
import { startMockModel } from "../support/mock-model.js";

export const CAREFUL = ["--agent", "baseline:frontier_revisit"];
export const RANDOM = ["--agent", "baseline:random_walk"];

/** A corridor that takes three moves to the right. `length` makes it another map. */
export const corridor = (length = 4) => ({
  rows: [".".repeat(length)],
  start: [0, 0],
  goal: "G",
  tasks: { G: { at: [length - 1, 0] } },
});

/** A run's folder, and ways to run the real command on it. */
export function runFolder() {
  const out = join(scratchDir(), "run");
  const attempt = async (...args) => {
    const result = await forage(["run", "--out", out, "--format", "jsonl", ...args.flat()]);
    return { ...result, rows: fromJsonLines(result.stdout) };
  };
  const run = async (...args) => {
    const result = await attempt(...args);
    expect(result.code, result.stderr).toBe(0);
    return result;
  };
  const contents = () => Object.fromEntries(logsIn(out).map((path) => [path, readFileSync(path, "utf8")]));
  const manifest = () => JSON.parse(readFileSync(join(out, "run.json"), "utf8"));
  return { out, attempt, run, contents, manifest };
}

/** A mock model, and the flags that make it the agent. */
export async function mockAgent(options = {}) {
  const mock = await startMockModel(options);
  onTestFinished(() => mock.close());
  return { mock, flags: ["--agent", "model:compatible/mock", "--base-url", mock.url, "--retries", "0"] };
}
