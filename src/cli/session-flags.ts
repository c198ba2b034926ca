import { existsSync } from "node:fs";
import type { Command } from "commander";
import { choose } from "../common/choice.js";
import { checkSessionName, logPath } from "../log/location.js";
import { readLog } from "../log/reader.js";
import type { HeaderRecord } from "../log/records.js";
import { requireSameSetup } from "../session/resume.js";
import { type ConditionFlags, resolveSetup, type Setup } from "../session/setup.js";
import { type SelectionFlags, selectionOf } from "./condition-flags.js";

/** The flags that say what a server serves, whichever client starts it. */
export interface SessionFlags extends ConditionFlags, SelectionFlags {
  logDir?: string;
  session?: string;
  agentName?: string;
  player?: string;
  view?: boolean;
}

export function addSessionFlags(command: Command): void {
  command
    .option("--log-dir <folder>", "where logs go (default: your data folder)")
    .option("--session <name>", "name the session, or resume it from its log")
    .option("--agent-name <name>", "the agent's name in results (default: the client's own)")
    .option("--player <who>", "agent (default), or human to log the moves as a person's")
    .option("--view", "show the map inside the chat, to watch or to play by hand (MCP Apps)");
}

/** Refuses flags that are wrong, or that differ from those of the session that they would resume. */
export function setupOf(logDir: string, flags: SessionFlags): Setup {
  const setup: Setup = {
    ...resolveSetup(flags, selectionOf(flags)),
    agent: flags.agentName,
    seed: flags.seed,
  };
  if (choose("--player", flags.player ?? "agent", ["agent", "human"]) === "human") setup.player = "human";
  if (flags.view) setup.condition.view = true;
  const header = flags.session === undefined ? undefined : headerOf(logDir, checkSessionName(flags.session));
  if (header) requireSameSetup(header, setup);
  return setup;
}

export function headerOf(logDir: string, session: string): HeaderRecord | undefined {
  const path = logPath(logDir, session);
  return existsSync(path) ? readLog(path).history?.header : undefined;
}
