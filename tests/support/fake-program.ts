import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { vi } from "vitest";
import { startForage } from "./cli.js";
import { fromJsonLines, logsIn, recordsOf, scratchDir, suiteFile } from "./files.js";

export const FAKE = fileURLToPath(new URL("fake-program.mjs", import.meta.url));
export const FAKE_COMMAND = `fake=command:"${process.execPath}" "${FAKE}"`;
export const FAKE_ACP = fileURLToPath(new URL("fake-acp-agent.mjs", import.meta.url));
export const FAKE_ACP_AGENT = `fake=acp:"${process.execPath}" "${FAKE_ACP}"`;

export const CONNECT = ["connect"];
export const WIN = ["move", "right", "right"];

const MAP = { rows: ["..."], start: [0, 0], goal: "G", tasks: { G: { at: [2, 0] } } };

/** Puts the fake in a folder, as a command of that name. */
export function installFake(bin, name) {
  writeFileSync(join(bin, name), `#!/bin/sh\nexec "${process.execPath}" "${FAKE}" "$@"\n`, { mode: 0o755 });
  writeFileSync(join(bin, `${name}.cmd`), `@"${process.execPath}" "${FAKE}" %*\r\n`);
}

/**
 * A run of one map, with the fake as `claude` on PATH and none of this machine's variables.
 * `runs` holds the fake's acts for each time that it is started; the last are repeated.
 */
export function fakeRun(agent, runs, { flags = [], env = {} } = {}) {
  const [home, bin] = [scratchDir(), scratchDir()];
  installFake(bin, "claude");
  const [out, diaryPath] = [join(home, "run"), join(bin, "diary")];
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  const variables = {
    ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])),
    ...{ SystemRoot, ComSpec, PATHEXT, PATH: bin, HOME: home, USERPROFILE: home },
    ...{ ANTHROPIC_API_KEY: "a-key-for-no-one", FAKE_ACTS: JSON.stringify(runs), FAKE_DIARY: diaryPath },
    ...env,
  };
  const args = [
    "run",
    "--agent",
    agent,
    "--suite",
    suiteFile(MAP),
    "--out",
    out,
    "--format",
    "jsonl",
    ...flags,
  ];
  const diary = () => (existsSync(diaryPath) ? recordsOf(diaryPath) : []);
  const start = (...more) => startForage([...args, ...more], { cwd: home, env: variables });
  const transcriptPath = () => logsIn(out)[0].replace(/jsonl$/, "transcript.ndjson");
  return {
    home,
    out,
    diary,
    diaryPath,
    start,
    transcriptPath,
    starts: () => diary().filter((entry) => entry.args),
    survivors: () => diary().filter(({ pid }) => pid && isRunning(pid)),
    transcript: () => readFileSync(transcriptPath(), "utf8"),
    records: () => recordsOf(logsIn(out)[0]),
    async play(...more) {
      const result = await start(...more).done;
      const rows = fromJsonLines(result.stdout);
      return { ...result, rows, row: rows[0] };
    },
    async playUntilItHangs() {
      const runner = start();
      await eventually(() => diary().some((entry) => entry.hangs));
      return runner;
    },
  };
}

export const eventually = (holds) => vi.waitUntil(holds, { timeout: 120_000, interval: 25 });

// An orphan that has ended stays listed until the system reaps it, and in a container that may be never.
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    if (process.platform === "win32") return true;
    return process.platform === "linux"
      ? !readFileSync(`/proc/${pid}/stat`, "latin1").includes(") Z ")
      : !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).startsWith("Z");
  } catch {
    return false;
  }
}
