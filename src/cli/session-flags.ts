import { existsSync } from "node:fs";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { choose } from "../common/flag-values.js";
import type { Flags } from "../conditions/condition.js";
import { checkSessionName, logPath } from "../log/location.js";
import { readLog } from "../log/reader.js";
import type { HeaderRecord } from "../log/records.js";
import { historyToServe } from "../log/rolling-history.js";
import { requireSameSetup, resolveSetup, type Setup } from "../session/setup.js";
import { excludeOption, generatorOf } from "./exclude-flag.js";
import { type SelectionFlags, selectionOf } from "./setting-flags.js";
import { warn } from "./terminal.js";

/** The flags that say what a server serves, whichever client starts it. */
export interface SessionFlags extends Flags, SelectionFlags {
  logDir?: string;
  session?: string;
  agentName?: string;
  player?: string;
  exclude?: string[];
}

export function addSessionFlags(command: Command): void {
  command
    .option("--log-dir <folder>", "where logs go (default: your data folder)")
    .option("--session <name>", "name the session, or resume it from its log")
    .option("--agent-name <name>", "the agent's name in results (default: the client's own)")
    .option("--player <who>", "agent (default), or human to log the moves as a person's")
    .addOption(excludeOption("with --trainer: generate no map that equals one of this suite's"));
}

/** Refuses flags that are wrong, or that differ from those of the session that they would resume. */
export function setupOf(logDir: string, flags: SessionFlags): Setup {
  const setup: Setup = {
    ...resolveSetup(flags, selectionOf(flags)),
    agent: flags.agentName,
    seed: flags.seed,
  };
  if (choose("--player", flags.player ?? "agent", ["agent", "human"]) === "human") setup.player = "human";
  if (flags.trainer && flags.view)
    throw new InputError("--view is for a chat, and --trainer for a harness. Leave one out.");
  if (flags.exclude && !flags.trainer) {
    throw new InputError(
      '--exclude is for the maps that a trainer generates. Add --trainer, or use "forage generate --exclude".',
    );
  }
  if (flags.exclude) setup.generate = generatorOf(flags.exclude);
  warnOfIdleSeed(setup);
  const header = flags.session === undefined ? undefined : headerOf(logDir, checkSessionName(flags.session));
  if (header) requireSameSetup(header, setup);
  return setup;
}

export function warnOfIdleSeed({ seed, maps }: Setup): void {
  if (seed !== undefined && maps) warn("--seed changes nothing here: it drives only --suite fresh.");
}

export function headerOf(logDir: string, session: string): HeaderRecord | undefined {
  const path = logPath(logDir, session);
  return existsSync(path) ? readLog(path, undefined, historyToServe).history?.header : undefined;
}
