import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const SLOW = "tests/**/*.slow.test.ts";
const ASSISTANTS = "tests/assistants/*.test.ts";
const PACKAGE = "tests/package/*.test.ts";

/** Most tests start real processes. The limit only catches a hang; no test asserts a time. */
function project(name: string, seconds: number, include: string, exclude: string[] = []) {
  const limits = { testTimeout: seconds * 1000, hookTimeout: seconds * 1000 };
  return { test: { name, include: [include], exclude: ["**/node_modules/**", ...exclude], ...limits } };
}

export default defineConfig({
  test: {
    globalSetup: "tests/support/build.ts",
    // Tests mostly wait for other processes, so two files at once pay even on two cores.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    reporters: ["default", "./tests/support/skip-reporter.ts"],
    projects: [
      project("quick", 180, "tests/**/*.test.ts", [SLOW, ASSISTANTS, PACKAGE]),
      project("slow", 300, SLOW),
      project("assistants", 300, ASSISTANTS),
      project("package", 900, PACKAGE),
    ],
  },
});
