// Runs the MCP project's conformance scenarios that apply to forage against the built server.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import spawn from "cross-spawn";
import { startServer } from "../bench/http-client.js";
import { CLI_PATH } from "../src/common/package.js";

// The checker needs a newer Node than forage does.
const CHECKER = [
  "-y",
  "-p",
  "node@22.23.3",
  "-p",
  "@modelcontextprotocol/conformance@0.2.0-alpha.12",
  "conformance",
];
const [LEGACY, MODERN] = ["2025-11-25", "2026-07-28"];
const SCENARIOS = {
  "server-initialize": [LEGACY],
  ping: [LEGACY],
  "tools-list": [LEGACY, MODERN],
  "dns-rebinding-protection": [LEGACY, MODERN],
  "server-sse-multiple-streams": [LEGACY, MODERN],
  "http-header-validation": [MODERN],
};

const scratch = mkdtempSync(join(tmpdir(), "forage-conformance-"));
const { url, stop } = await startServer([CLI_PATH, "serve", "--http", "0", "--log-dir", scratch]);
try {
  for (const [scenario, versions] of Object.entries(SCENARIOS)) {
    for (const version of versions) {
      const args = [...CHECKER, "server", "--url", url, "--scenario", scenario, "--spec-version", version];
      const { status, stdout, stderr } = spawn.sync("npx", args, { cwd: scratch, encoding: "utf8" });
      // A scenario that is skipped also exits with 0.
      const tally = /Passed: [1-9]\d*\/\d+, 0 failed.*/.exec(stdout)?.[0];
      const passed = status === 0 && tally !== undefined;
      console.log(`${scenario} on ${version}: ${passed ? tally : `FAILED\n${stdout}${stderr}`}`);
      if (!passed) process.exitCode = 1;
    }
  }
} finally {
  await stop();
  rmSync(scratch, { recursive: true });
}
