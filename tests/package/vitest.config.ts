import { defineConfig } from "vitest/config";

// These install from the npm registry, so they are no part of `npm test`.
export default defineConfig({
  test: { include: ["tests/package/*.test.ts"], testTimeout: 900_000, hookTimeout: 900_000 },
});
