import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../common/errors.js";
import { isObject } from "../../common/json.js";
import { readJsonLines } from "../../common/json-lines.js";
import type { AgentOptions } from "../../conditions/condition.js";
import type { ServerCommand } from "../../mcp/config/server-command.js";
import type { ProgramTurn } from "../../transcript/program-format.js";
import type { Event } from "../../transcript/program-turns.js";
import type { Billing, RequestUsage } from "../price-table.js";
import type { Exit, ScratchFolder, Stream } from "../process/scratch-folder.js";
import type { OutputSummary } from "./output-summary.js";
import type { Allowance } from "./taint.js";

export type { Event };

/** A busy machine can be slow to start the server, and an assistant that gives up on it plays with no tools. */
export const SERVER_START_SECONDS = 120;

/** Runs the assistant's program for what it has to say. */
export type Ask = (args: string[], env?: NodeJS.ProcessEnv) => Promise<Exit & Record<Stream, string>>;

/** How an assistant is set up, beside its model. */
export interface SetUp extends Pick<AgentOptions<"assistant">, "promptFile" | "reasoning"> {
  /** Undefined leaves the choice to the assistant. */
  model: string | undefined;
  tools: Allowance;
  /** The paths of the files that the working folder starts with. Undefined without `--workspace`. */
  files: readonly string[] | undefined;
  /** Whether those hold a skill that this assistant would find. */
  hasSkills: boolean;
}

/** What one episode asks of an assistant. */
export interface LaunchOptions extends SetUp {
  scratch: ScratchFolder;
  server: ServerCommand;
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

/** All that forage knows of one assistant. */
export interface Program {
  npmPackage: string;
  /** How to fix a missing or refused login. */
  loginAdvice: string;
  billing(model: string | undefined): Billing;
  /** What it puts in front of the names of forage's tools. */
  toolPrefix: string;
  /** Its own tools that `--tools` may name. Those in one inner list can only be offered together. */
  ownTools: readonly (string | readonly string[])[];
  /** The instruction files that it looks for in its working folder. */
  instructionFiles: readonly string[];
  /** The folders in which it finds skills, and the tool that opens one, if it has such a tool. */
  skills: { folders: readonly string[]; tool?: string };
  /** Throws if it would pass over a part of the set-up in silence. */
  checkSetUp?(ask: Ask, scratch: ScratchFolder, setUp: SetUp): Promise<void>;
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
  tokensOnFile?(scratch: ScratchFolder): RequestUsage[];
  /** For one whose events leave out its reasoning, or where a turn ends: the turns, from its own files. */
  turnsOnFile?(scratch: ScratchFolder): ProgramTurn[];
}

/** A program under the flags of a run. */
export interface Assistant {
  name: string;
  /** What is run: the name, or `--program`. */
  command: string;
  program: Program;
  setUp: SetUp;
  options: AgentOptions<"assistant">;
}

export function askOf({ command }: Assistant, scratch: ScratchFolder, signal?: AbortSignal): Ask {
  return (args, env) => scratch.ask({ command, args, env }, signal);
}

export function allows(tools: Allowance, name: string): boolean {
  return tools === "all" || tools.includes(name);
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
