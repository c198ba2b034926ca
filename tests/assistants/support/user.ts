import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { CLI } from "../../support/cli.js";
import { scratchDir } from "../../support/files.js";

export const KEY = "mock-key-0123456789";

const installed = (path) => fileURLToPath(new URL(`../node_modules/${path}`, import.meta.url));

/** Two versions are installed, and npm links either as `claude`. */
export const CLAUDES = ["@anthropic-ai/claude-code", "claude-code-older"].map((name) =>
  installed(`${name}/bin/claude.exe`),
);

/** opencode would download it to open a skill. Codex ships one. */
const RIPGREP = installed(
  `@openai/${readdirSync(installed("@openai"), { recursive: true }).find((path) => path.endsWith("/rg"))}`,
);

/** Nothing but the mock is to be contacted. */
const QUIET = {
  DISABLE_TELEMETRY: "1",
  DISABLE_AUTOUPDATER: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  npm_config_offline: "true",
};
export const QUIET_CODEX =
  "check_for_update_on_startup = false\nanalytics.enabled = false\nfeatures.plugins = false\n";
export const QUIET_GEMINI = {
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

/** Someone with a scratch home, the pinned programs on PATH, and none of this machine's variables. */
export function newUser({ env = {}, files = {} } = {}) {
  const [home, bin] = [scratchDir(), scratchDir()];
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync("/bin/sh", join(bin, "sh"));
  symlinkSync(CLAUDES[0], join(bin, "claude"));
  symlinkSync(RIPGREP, join(bin, "rg"));
  const variables = {
    PATH: [bin, installed(".bin")].join(delimiter),
    HOME: home,
    TMPDIR: scratchDir(),
    ...QUIET,
    ...env,
  };

  const write = (name, content) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), typeof content === "string" ? content : JSON.stringify(content));
  };
  const quiet = { ".codex/config.toml": QUIET_CODEX, ".gemini/settings.json": QUIET_GEMINI };
  for (const [name, content] of Object.entries({ ...quiet, ...files })) write(name, content);

  const run = async (command, ...args) => {
    const child = spawn(command, args, { cwd: home, env: variables, stdio: ["ignore", "pipe", "pipe"] });
    onTestFinished(() => child.kill());
    const [[code], stdout, stderr] = await Promise.all([
      once(child, "close"),
      text(child.stdout),
      text(child.stderr),
    ]);
    return { code, stdout, stderr };
  };
  return {
    home,
    write,
    run,
    read: (name) => readFileSync(join(home, name), "utf8"),
    forage: (...args) => run(process.execPath, CLI, ...args),
  };
}
