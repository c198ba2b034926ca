// A study file: the flags of `run` as TOML, for all agents or for one.

import { existsSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import type { Command, Option } from "commander";
import { parse as parseToml, TomlError } from "smol-toml";
import { type AgentSpec, agentName, parseAgentSpec } from "../../agents/registry.js";
import { InputError, within } from "../../common/errors.js";
import { collect } from "../../common/flag-values.js";
import { isObject, type JsonObject } from "../../common/json.js";
import { readText } from "../../common/lines.js";
import { expandHome, STDOUT } from "../../common/paths.js";
import { holdsSecret } from "../../common/secrets.js";
import { didYouMean, printable, quote } from "../../common/text.js";
import { ALL_SETTINGS, type NamedSetting } from "../../conditions/condition.js";
import { isSuiteName } from "../../suite/read-suite.js";
import { takesPath } from "../path-flags.js";

const LONGEST_STUDY = 1_000_000;
/** Beside the settings, what may differ between the agents of a run. */
const OF_ONE_AGENT = ["agent", "limit", "map", "split", "repeats", "jobs"];

/** Flags' values as commander would give them. */
type Values = Record<string, unknown>;

/** Agents that share their flags. */
export interface StudyPart<Flags = Values> {
  agents: AgentSpec[];
  /** What their own table gives them, less what the command line overrides. */
  own: Partial<Flags>;
  /** The table's name, for messages. */
  table?: string;
}

export interface Study<Flags> {
  /** What holds for all: the command line's flags, over the file's, over the defaults. */
  flags: Flags;
  parts: StudyPart<Flags>[];
}

/** Reads and checks the file, and lays the flags that `command` was given over it. */
export function readStudy<Flags>(path: string, command: Command): Study<Flags> {
  const { agents: tables = {}, ...top } = parsed(path);
  const typed = Object.fromEntries(
    Object.entries(command.opts()).filter(([name]) => command.getOptionValueSource(name) === "cli"),
  );
  const folder = resolve(dirname(path));
  return within(path, () => {
    if (!isTable(tables) || !Object.values(tables).every(isTable)) {
      throw new InputError(
        '"agents" must hold a table for each label. Write [agents.LABEL], and under it agent = "KIND:NAME".',
      );
    }
    const { agent: listed = [], ...shared } = valuesIn(top, command, folder, false);
    const labelled = Object.entries(tables).map(([label, table]) =>
      within(tableName(label), () => [label, valuesIn(table as JsonObject, command, folder, true)] as const),
    );
    const parts = partsOf(new Map(labelled), listed as string[], typed.agent as string[] | undefined);
    for (const { own } of parts) for (const name of Object.keys(typed)) delete own[name];
    const out = join(dirname(path), "runs", basename(path, extname(path)));
    return { flags: { ...command.opts(), out, ...shared, ...typed }, parts } as Study<Flags>;
  });
}

function parsed(path: string): JsonObject {
  const text = readText(path);
  if (text.length > LONGEST_STUDY)
    throw new InputError(`${path} is over the limit of 1 MB for a study. Name the study's TOML file.`);
  try {
    // Files that were joined into one each keep their mark.
    return parseToml(text.replace(/\r\n?/g, "\n").replace(/^\uFEFF/gm, ""));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the line, which may hold a key.
    const cause = printable(error.message.split("\n")[0]!.replace(/^Invalid TOML document: /, ""));
    throw new InputError(
      `${path}, line ${error.line}: this is not valid TOML (${cause}). Write each key once, as key = "text", with straight quotes and / in paths.`,
    );
  }
}

/** A top-level `agent` serves the tables that name none. If each names its own, it is played beside them. */
function partsOf(
  tables: ReadonlyMap<string, Values>,
  listed: readonly string[],
  typed?: readonly string[],
): StudyPart[] {
  const partOf = (label: string, given?: AgentSpec): StudyPart => {
    const { agent = listed, ...own } = tables.get(label)!;
    const table = tableName(label);
    return {
      agents: [{ ...(given ?? within(table, () => onlyAgent(label, agent as string[]))), label }],
      own,
      table,
    };
  };
  const alone = (texts: readonly string[]): StudyPart[] =>
    texts.length > 0 ? [{ agents: texts.map(parseAgentSpec), own: {} }] : [];
  if (typed) {
    return typed.flatMap((text) => {
      if (tables.has(text)) return partOf(text);
      if (!text.includes(":"))
        throw new InputError(
          `it has no ${tableName(text)} for --agent to pick.${didYouMean(text, tables.keys())}`,
        );
      const spec = parseAgentSpec(text);
      return tables.has(spec.label) ? partOf(spec.label, spec) : alone([text]);
    });
  }
  const isInherited = [...tables.values()].some(({ agent }) => agent === undefined);
  const parts = [...alone(isInherited ? [] : listed), ...[...tables.keys()].map((label) => partOf(label))];
  if (parts.length === 0)
    throw new InputError('it names no agent. Add agent = "KIND:NAME", at the top or under [agents.LABEL].');
  return parts;
}

function onlyAgent(label: string, texts: readonly string[]): AgentSpec {
  if (label.trim() === "") throw new InputError("the label is empty. Give the table a name.");
  if (texts.length !== 1)
    throw new InputError(
      'a table needs one agent. Write agent = "KIND:NAME", and give any other a table of its own.',
    );
  const spec = parseAgentSpec(texts[0]!);
  if (![label, agentName(spec)].includes(spec.label))
    throw new InputError(
      `the table's name is its agent's label. Remove ${quote(`${spec.label}=`)} from "agent".`,
    );
  return spec;
}

const tableName = (label: string): string => `[agents.${/^[\w-]+$/.test(label) ? label : quote(label)}]`;
const isTable = (value: unknown): value is JsonObject => isObject(value) && !(value instanceof Date);

function valuesIn(table: JsonObject, command: Command, folder: string, isOfOneAgent: boolean): Values {
  const options = new Map(
    command.options.filter((option) => option.name() !== "study").map((option) => [option.name(), option]),
  );
  const values: Values = {};
  for (const [key, value] of Object.entries(table)) {
    const option = options.get(key.replace(/^--/, "").replaceAll("_", "-"));
    if (!option) throw unknownKey(key, value, [...options.keys(), ...(isOfOneAgent ? [] : ["agents"])]);
    const name = option.attributeName();
    const setting = ALL_SETTINGS.find((candidate) => candidate.name === name);
    if (name in values)
      throw new InputError(`${quote(option.name())} is given twice, in two spellings. Keep one.`);
    if (isOfOneAgent && !setting && !OF_ONE_AGENT.includes(name))
      throw new InputError(
        `${quote(key)} holds for the whole run. Move it to the top of the file, above the first table.`,
      );
    values[name] = flagValue(value, { key: quote(key), option, setting, folder });
  }
  return values;
}

function unknownKey(key: string, value: unknown, known: readonly string[]): InputError {
  if (/^(\w+[-_])?(key|apikey|token|password|secret)$/i.test(key))
    return new InputError(
      `${quote(key)} cannot be here: a study never holds a key. Name its variable, as in api-key-env = "MY_KEY".`,
    );
  const guess =
    didYouMean(key, known) ||
    (isTable(value) ? ` An agent's table is ${tableName(key)}.` : ' "forage run --help" lists them.');
  return new InputError(`${quote(key)} is no flag of "forage run".${guess}`);
}

/** A key of the file, and the flag that it stands for. */
interface Entry {
  key: string;
  option: Option;
  setting: NamedSetting | undefined;
  folder: string;
}

function flagValue(value: unknown, entry: Entry): unknown {
  const { key, option, setting } = entry;
  if (option.parseArg === collect) return [value].flat().map((item) => textOf(item, entry));
  // Of a flag that is a list itself, only a list of lists is a sweep.
  const isSweep = Array.isArray(value) && (!setting?.isList || value.some(Array.isArray));
  if (!isSweep) return oneValue(value, entry);
  if (!setting || setting.record === false)
    throw new InputError(`${key} cannot be a list, as it is no condition. Give one value.`);
  if (value.length === 0) throw new InputError(`${key} is an empty list. Give it a value, or remove it.`);
  return value.flatMap((item) => oneValue(item, entry));
}

/** `false` stands for a flag that is not given, so that a sweep or one agent can go without it. */
function oneValue(value: unknown, entry: Entry): unknown {
  const { key, option, setting } = entry;
  if (value === false) return setting ? undefined : option.defaultValue;
  if (option.isBoolean()) {
    if (value === true) return true;
    throw new InputError(`${key} is a switch. Write true or false, with no quotes.`);
  }
  const items = setting?.isList && Array.isArray(value) ? value : [value];
  const text = items.map((item) => textOf(item, entry)).join(",");
  const given = option.parseArg ? option.parseArg(text, undefined) : text;
  for (const one of [given].flat()) setting?.parse(one as string, key);
  return given;
}

function textOf(value: unknown, entry: Entry): string {
  const { key, option } = entry;
  const isJson = isTable(value) && option.flags.includes("<json>");
  if (!isJson && typeof value !== "string" && typeof value !== "number")
    throw new InputError(
      `${key} cannot be ${value instanceof Date ? "a date" : quote(value)}. Write a number, or text in quotes.`,
    );
  const text = isJson ? JSON.stringify(value) : String(value);
  if (text.trim() === "")
    throw new InputError(`${key} is empty. Give it a value, or write false to go without it.`);
  if (holdsSecret(text))
    throw new InputError(
      `${key} holds a key or a password, and a study is meant to be shared. Use api-key-env, or give this flag on the command line.`,
    );
  return located(text, entry);
}

/** Paths are relative to the file. */
function located(text: string, { option, setting, folder }: Entry): string {
  const beside = (path: string): string => resolve(folder, expandHome(path));
  if (setting?.name === "suite") {
    const suites = existsSync(beside(text)) ? [text] : text.split(",").map((suite) => suite.trim());
    return suites
      .map((suite) =>
        isSuiteName(suite) || !(/[./\\]/.test(suite) || existsSync(beside(suite))) ? suite : beside(suite),
      )
      .join(",");
  }
  // As in a shell, a program with no folder in its name is looked for on the PATH.
  if (setting?.name === "program" && !/[/\\]/.test(text)) return text;
  return takesPath(option) && text !== STDOUT ? beside(text) : text;
}
