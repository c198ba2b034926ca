import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["tests/assistants/**", "tests/package/**"],
    globalSetup: "tests/support/build.ts",
    // Tests mostly wait for other processes, so two files at once pay even on two cores.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    reporters: ["default", "./tests/support/skip-reporter.ts"],
    // Most tests start real processes. The limits only catch a hang; no test asserts a time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
