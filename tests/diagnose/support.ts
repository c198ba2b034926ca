import { expect } from "vitest";
import { forage } from "../support/cli.js";

/** `{groups, episodes}` of a clean `forage diagnose`. */
export async function diagnoseJson(...args) {
  const { code, stdout, stderr } = await forage(["diagnose", ...args, "--format", "json"]);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}
