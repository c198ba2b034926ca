import * as v from "valibot";
import { choose, decimalNumber, wholeNumber } from "../common/flag-values.js";
import type { World } from "../worlds/game.js";
import type { NamedText } from "./prompt-file.js";

export const AGENT_KINDS = ["baseline", "model", "assistant", "acp", "command"] as const;
export type AgentKind = (typeof AGENT_KINDS)[number];

/** A flag's value as it was typed, but with a file already read, so that it is plain JSON and can travel. */
export type Given = string | boolean | NamedText;

/** What decides whether a setting reaches an agent. */
export interface Circumstances {
  kind: AgentKind;
  world: World;
  /** A model's `--protocol`. */
  protocol: string | undefined;
  /** Whether a model's `--system-prompt` replaces forage's rules. */
  hasOwnRules: boolean;
}

/** How a setting is typed, read and checked. */
interface ValueType<Value> {
  /** As help shows it. A switch has none. */
  argument?: string;
  /** Reads the file that the flag names, once for the whole command. */
  load?(path: string, flag: string): NamedText;
  parse(given: Given, flag: string): Value;
  /** Checks a value that a log or a job holds. */
  schema?: v.GenericSchema;
}

export interface Setting<Value = unknown> extends ValueType<Value> {
  /** A `session` setting shapes the game, whoever plays it. An `agent` setting shapes one of `run`'s agents. */
  scope: "session" | "agent";
  help: string;
  /** The world's defaults and then the preset come before it. */
  default: Value;
  /** The kinds of agent whose play it can change. */
  readers: readonly AgentKind[];
  /** Where even those do not read it, in words such as "under --protocol text". */
  unread?(circumstances: Circumstances): string | false;
  /** The value under which an agent would be sent just the same. */
  sameAs?(value: Value, circumstances: Circumstances): Value;
  /** In `run`, each value of a comma list, or each repeat of the flag, is an arm. */
  sweep?: "list" | "repeat";
  /** Whether one value is a comma list itself. */
  isList?: true;
  /** What the condition holds in place of the value. False for a setting that cannot change a result. */
  record?: false | { as(value: Value): unknown };
  /** Of a session setting: the commands that take its flag, if not all that begin sessions. */
  commands?: readonly string[];
  /** Whether a wrong value is refused even when no agent reads it. */
  isAlwaysChecked?: true;
  /** Whether this value reaches so far into a machine that a worker takes it only under `--allow-tools`. */
  needsShell?(given: Given, flag: string): boolean;
  /** Set when `forage worker` takes the flag too. One that names a program, a URL or a key must be. */
  worker?: {
    help: string;
    /** Whether a job may carry this value. By default it may not, and the worker's own holds. */
    travels?(given: Given): boolean;
    /** What a job that carries it would do. The worker's flag is then its permission, and sets nothing. */
    permits?: string;
  };
}

export function oneOf<const Choice extends string>(argument: string, choices: readonly Choice[]) {
  const parse = (given: Given, flag: string): Choice => choose(flag, String(given), choices);
  return { argument, parse, schema: v.picklist(choices) };
}

export function whole(least: number, most = Number.MAX_SAFE_INTEGER): ValueType<number> {
  return {
    argument: "<n>",
    parse: (given, flag) => wholeNumber(flag, String(given), least, most),
    schema: v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most)),
  };
}

export function decimal(argument: string, least: number, most: number): ValueType<number> {
  return {
    argument,
    parse: (given, flag) => decimalNumber(flag, String(given), least, most),
    schema: v.pipe(v.number(), v.minValue(least), v.maxValue(most)),
  };
}

export function text(argument: string): ValueType<string> {
  return { argument, parse: String, schema: v.string() };
}

export const SWITCH = {
  parse: (given: Given): boolean => given === true,
  schema: v.boolean(),
  default: false,
};
