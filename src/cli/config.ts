import { statSync } from "node:fs";
import { resolve, sep } from "node:path";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { choose } from "../common/flag-values.js";
import { CLI_PATH } from "../common/package.js";
import { listed, quote } from "../common/text.js";
import { defaultLogDir } from "../log/location.js";
import { CLIENT_NAMES, CLIENTS } from "../mcp/config/clients.js";
import { loadSuite } from "../suite/read-suite.js";
import { addSessionFlags, type SessionFlags, setupOf } from "./session-flags.js";
import { addSettingFlags } from "./setting-flags.js";
import { addExamples, print, say, warn } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("Print what adds forage to an MCP client, and say where it goes.")
    .argument("<client>", listed(CLIENT_NAMES, "or"));
  addSessionFlags(command);
  addSettingFlags(command, "serve");
  command.option("--no-view", "for claude-desktop, whose defaults are --view --suite fresh --feedback end");
  command.action((client: string, flags: SessionFlags) => config(client, flags, command));
  addExamples(command, "forage config claude-desktop", "forage config codex --suite standard --log-dir logs");
}

async function config(given: string, typed: SessionFlags, command: Command): Promise<void> {
  const name = choose("The client", given, CLIENT_NAMES);
  // "fresh" has no maps to pick from, so --map keeps the server's own default suite.
  const defaults = name === "claude-desktop" && {
    view: true,
    suite: typed.map ? undefined : "fresh",
    feedback: "end",
  };
  // A client starts the server in a folder of its choosing, and often without the user's variables.
  const flags = { ...defaults, ...typed, logDir: resolve(typed.logDir ?? defaultLogDir()) };
  if (statSync(flags.logDir, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new InputError(`--log-dir ${flags.logDir} is a file. Name a folder.`);
  }
  const { source } = setupOf(flags.logDir, flags).suite;
  const exclude = flags.exclude?.map((suite) => loadSuite(suite).source);
  const args = [
    CLI_PATH,
    "serve",
    ...argumentsOf(command, { ...flags, exclude, suite: flags.suite && source }),
  ];

  const { snippet, advice, placeholder } = CLIENTS[name];
  const replaced = args.map((argument) => placeholder?.exec(argument)?.[0]).find(Boolean);
  if (replaced) warn(`${name} may take ${quote(replaced)} for a variable. Use a name or path without it.`);
  await print([`${snippet({ command: process.execPath, args })}\n`]);
  say(
    `${advice()}\nThen ask the model to play forage. The logs go to ${flags.logDir}, for "forage evaluate".`,
  );
  if (CLI_PATH.includes(`${sep}_npx${sep}`)) {
    warn("This copy of forage lies in npx's cache, which npm may clear. Install it, and run this again.");
  }
}

function argumentsOf({ options }: Command, flags: Record<string, unknown>): string[] {
  return options
    .filter(({ negate }) => !negate)
    .flatMap((option) =>
      [flags[option.attributeName()] ?? []].flat().flatMap((value) => {
        if (typeof value === "string") return [option.long!, value];
        return value ? [option.long!] : [];
      }),
    );
}
