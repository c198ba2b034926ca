import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    globalSetup: "tests/support/build.ts",
    reporters: ["default", "./tests/support/skip-reporter.ts"],
    // Most tests start real processes. The limits only catch a hang; no test asserts a time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
