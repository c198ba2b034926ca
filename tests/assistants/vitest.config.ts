import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/assistants/*.test.ts"],
    globalSetup: "tests/support/build.ts",
    // Each test starts a large program, often more than once. The limit only catches a hang.
    testTimeout: 300_000,
    maxWorkers: 2,
  },
});
