import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { findProgram } from "../support/browser.js";
import { CLI } from "../support/cli.js";
import { scratchDir, suiteFile } from "../support/files.js";

/** Undefined on a machine without it: such tests are then skipped. */
export const TMUX = findProgram("tmux");

const PATIENCE = { timeout: 120_000, interval: 40 };

// The shell notes the terminal's modes before and after, the player's id and its exit status, and then stays.
const SCRIPT = `
trap : INT HUP
stty -g > before
sh -c 'echo $$ > pid; exec "$@"' sh "$@"
echo $? > status.new
stty -g > after
mv status.new status
read line
`;

export async function playInTerminal(maps, { args = [], logDir = scratchDir(), ...options } = {}) {
  const suite = Array.isArray(maps) ? suiteFile(...maps) : maps;
  return { logDir, ...forageInTerminal(["play", "--suite", suite, "--log-dir", logDir, ...args], options) };
}

/** The built command in a real pseudo-terminal, on a tmux server of its own. */
export function forageInTerminal(args, { env = [], nodeArgs = [] } = {}) {
  const dir = scratchDir();
  const read = (name) => readFileSync(join(dir, name), "utf8").trim();
  const tmux = (...words) =>
    execFileSync(TMUX, ["-u", "-f", "/dev/null", "-S", join(dir, "tmux"), ...words], {
      encoding: "utf8",
      env: { PATH: process.env.PATH, HOME: dir, LANG: "C.UTF-8" },
    });
  const command = [process.execPath, ...nodeArgs, CLI, ...args];
  writeFileSync(join(dir, "play.sh"), SCRIPT);
  tmux(
    "new-session",
    "-d",
    "-x",
    "80",
    "-y",
    "24",
    "-c",
    dir,
    "env",
    "TERM=xterm-256color",
    ...env,
    "sh",
    "play.sh",
    ...command,
  );
  let isClosed = false;
  const close = () => {
    if (!isClosed) tmux("kill-server");
    isClosed = true;
  };

  const screen = (...flags) => tmux("capture-pane", "-p", "-J", ...flags);
  const modes = () =>
    tmux("display", "-p", "alternate=#{alternate_on} cursor=#{cursor_flag} wrap=#{wrap_flag}").trim();
  const status = async () => {
    await expect.poll(() => existsSync(join(dir, "status")), PATIENCE).toBe(true);
    return Number(read("status"));
  };
  // The shell writes to its folder as it ends, so that must be over before the folder is removed.
  onTestFinished(async () => {
    close();
    await status();
  });
  return {
    screen,
    modes,
    close,
    status,
    press: (...keys) => tmux("send-keys", ...keys),
    resize: (columns, rows) => tmux("resize-window", "-x", String(columns), "-y", String(rows)),
    signal: (name) => process.kill(Number(read("pid")), name),
    sees: (text) => expect.poll(screen, PATIENCE).toMatch(text),
    /** The exit status, once the terminal is found to be as it was. */
    async restored() {
      const code = await status();
      expect(read("after")).toBe(read("before"));
      await expect.poll(modes, PATIENCE).toBe("alternate=0 cursor=1 wrap=1");
      return code;
    },
  };
}
