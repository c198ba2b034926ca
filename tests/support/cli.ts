import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { fromJsonLines } from "./files.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = fileURLToPath(new URL("../../dist/forage.js", import.meta.url));

/** Starts the built command. `output` grows as it prints; `done` gives `{code, stdout, stderr}`. */
export function startForage(args, { cli = CLI, env, ...options } = {}) {
  const child = spawn(process.execPath, [cli, ...args], { env: { ...process.env, ...env }, ...options });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream]?.setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  const done = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await done;
  });
  return { child, output, done };
}

/** Runs the built command to its end. */
export function forage(args, options = {}) {
  const { child, done } = startForage(args, options);
  child.stdin?.end();
  return done;
}

/** The rows of a clean `forage evaluate`. */
export async function evaluateRows(...args) {
  const { code, stdout, stderr } = await forage(["evaluate", ...args, "--format", "jsonl"]);
  expect(code, stderr).toBe(0);
  return fromJsonLines(stdout);
}

/** `{episodes, groups, fits}` of a clean `forage evaluate`. */
export async function evaluateJson(...args) {
  const { code, stdout, stderr } = await forage(["evaluate", ...args, "--format", "json"]);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}
