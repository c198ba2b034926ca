import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../common/errors.js";
import { isObject } from "../../common/json.js";
import { readJsonLines } from "../../common/json-lines.js";
import type { ServerCommand } from "../../mcp/config/server-command.js";
import type { ProgramTurn } from "../../transcript/program-format.js";
import type { Event } from "../../transcript/program-turns.js";
import type { Limits } from "../agent.js";
import type { Billing, Request } from "../price-table.js";
import type { Exit, ScratchFolder, Stream } from "../process/scratch-folder.js";
import type { OutputSummary } from "./output-summary.js";

export type { Event };

/** A busy machine can be slow to start the server, and an assistant that gives up on it plays with no tools. */
export const SERVER_START_SECONDS = 120;

/** Runs the assistant's program for what it has to say. */
export type Ask = (args: string[], env?: NodeJS.ProcessEnv) => Promise<Exit & Record<Stream, string>>;

/** What one episode asks of an assistant. */
export interface LaunchOptions {
  scratch: ScratchFolder;
  server: ServerCommand;
  /** Undefined leaves the choice to the assistant. */
  model: string | undefined;
  allowTools: boolean;
  ask: Ask;
}

/** How to start an assistant for one episode. */
export interface Preparation {
  env: NodeJS.ProcessEnv;
  /** `conversation` is given when an earlier one is to go on. */
  args(prompt: string, conversation: string | undefined): string[];
  /** What was taken over from the user's settings, so that keys in it can be hidden. */
  carried: object;
}

/** The command line that Claude Code and Gemini CLI share. */
export function printModeArgs(flags: readonly string[]): Preparation["args"] {
  return (prompt, conversation) => [
    "-p",
    prompt,
    ...flags,
    ...(conversation ? ["--resume", conversation] : []),
  ];
}

/** All that forage knows of one assistant. Its name is its command. */
export interface Program {
  npmPackage: string;
  /** How to fix a missing or refused login. */
  loginAdvice: string;
  billing(model: string | undefined): Billing;
  /** What it puts in front of the names of forage's tools. */
  toolPrefix: string;
  /** True only when it is certain. */
  lacksLogin(ask: Ask, scratch: ScratchFolder, model: string | undefined): Promise<boolean>;
  /** What a user should hear of their login before the run, such as which of two will pay. */
  warnings?(ask: Ask): Promise<string[]>;
  prepare(options: LaunchOptions): Promise<Preparation>;
  readEvent(event: Event, summary: OutputSummary): void;
  /** For what it tells only on stderr. */
  readError?(line: string, summary: OutputSummary): void;
  /** For one that tells why a request failed only by its exit status: that request's HTTP status. */
  httpStatusOf?(exitStatus: number): number | undefined;
  /** For one that prints its tokens only at a clean end: each response's, from its own files. */
  tokensOnFile?(scratch: ScratchFolder): Request[];
  /** For one whose events leave out its reasoning, or where a turn ends: the turns, from its own files. */
  turnsOnFile?(scratch: ScratchFolder): ProgramTurn[];
}

/** A program under the flags of a run. */
export interface Assistant extends Pick<LaunchOptions, "model" | "allowTools"> {
  name: string;
  program: Program;
  /** How many times it is told to go on. */
  nudges: number;
  limits: Limits;
}

export function askOf({ name }: Assistant, scratch: ScratchFolder, signal?: AbortSignal): Ask {
  return (args, env) => scratch.ask({ command: name, args, env }, signal);
}

/** The records of every JSON Lines file that an assistant has kept under a folder, as far as they can be read. */
export function recordsUnder(folder: string): Event[] {
  const records: unknown[] = [];
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  for (const name of names.filter((name) => name.endsWith(".jsonl"))) {
    try {
      readJsonLines(join(folder, name), (record) => records.push(record), { onBadLine() {} });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return records.filter(isObject);
}
