import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

/** Kills, leases, load, browsers and long statistics. */
const SLOW = "tests/**/*.slow.test.ts";

/** Most tests start real processes. The limit only catches a hang; no test asserts a time. */
const limit = (seconds: number) => ({ testTimeout: seconds * 1000, hookTimeout: seconds * 1000 });

const ON_LOOPBACK = {
  // Files share their worker, and so what it has loaded and compiled. A test must undo what it changes.
  isolate: false,
  env: {
    // Node reads these certificates at every start, which can take longer than the command itself.
    NODE_EXTRA_CA_CERTS: "",
    // From Node 22, each start after the first skips compiling the program.
    NODE_COMPILE_CACHE: fileURLToPath(new URL("node_modules/.cache/node", import.meta.url)),
  },
};

export default defineConfig({
  test: {
    globalSetup: "tests/support/build.ts",
    // Tests mostly wait for other processes, so two files at once pay even on two cores.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    reporters: ["default", "./tests/support/skip-reporter.ts"],
    projects: [
      {
        test: {
          name: "quick",
          include: ["tests/**/*.test.ts"],
          exclude: [SLOW, "tests/assistants/**", "tests/package/**", "tests/servers/**"],
          ...limit(180),
          ...ON_LOOPBACK,
        },
      },
      {
        test: {
          name: "slow",
          include: [SLOW],
          exclude: ["tests/assistants/**"],
          ...limit(300),
          ...ON_LOOPBACK,
        },
      },
      { test: { name: "assistants", include: ["tests/assistants/*.test.ts"], ...limit(300) } },
      {
        test: {
          name: "servers",
          include: ["tests/servers/*.test.ts"],
          globalSetup: "tests/servers/support/install.ts",
          ...limit(1800),
        },
      },
      { test: { name: "package", include: ["tests/package/*.test.ts"], ...limit(900) } },
    ],
  },
});
