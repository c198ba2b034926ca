import * as v from "valibot";
import type { JsonObject } from "../common/json.js";
import type { World, WorldName } from "../worlds/game.js";
import { WORLDS } from "../worlds/registry.js";
import type { NamedText } from "./prompt-file.js";
import type { AgentKind, Circumstances, Given, Setting } from "./setting.js";
import { PRESETS, SETTINGS } from "./settings.js";

type Table = typeof SETTINGS;
export type SettingName = keyof Table;
type ValueOf<Name extends SettingName> = ReturnType<Table[Name]["parse"]> | Table[Name]["default"];
type NamesIn<Scope> = {
  [Name in SettingName]: Table[Name]["scope"] extends Scope ? Name : never;
}[SettingName];
type KeyOf<Name> = Name extends `${infer Head}${infer Tail}`
  ? `${Head extends Lowercase<Head> ? Head : `_${Lowercase<Head>}`}${KeyOf<Tail>}`
  : "";

/** The settings that were given, one value each. */
export type Flags = { readonly [Name in SettingName]?: Given };

/** A session's settings. Results under different conditions are never pooled. `suite` is a hash, or "fresh". */
export type Condition = Pick<SessionValues, AlwaysRecorded> & Partial<SessionValues>;
type SessionValues = { [Name in NamesIn<"session"> as KeyOf<Name>]: ValueOf<Name> };
type AlwaysRecorded = (typeof ALWAYS_RECORDED.session)[number];

/** The settings that a kind of agent reads, resolved. */
export type AgentOptions<Kind extends AgentKind> = {
  [Name in NamesIn<"agent"> as Kind extends Table[Name]["readers"][number] ? Name : never]: ValueOf<Name>;
};

/**
 * A stored run knows its arms by a digest of these keys in this order, so never change them. Every other
 * setting follows them, and only when it is not at its default: adding one renames no arm.
 */
const ALWAYS_RECORDED = {
  session: [
    "suite",
    "world",
    "strategy",
    "memory",
    "max_batch",
    "names",
    "budget_factor",
    "feedback",
    "preset",
  ],
  baseline: [],
  model: [
    "model",
    "protocol",
    "reasoning",
    "keep_reasoning",
    "temperature",
    "max_output_tokens",
    "extra_body",
    "prompt_file",
    "prompt_version",
    "history",
    "frames",
    "timeout",
    "max_calls",
  ],
  assistant: ["assistant", "model", "allow_tools", "nudges", "prompt_version", "timeout", "max_calls"],
  acp: ["command", "allow_tools", "nudges", "prompt_version", "timeout", "max_calls"],
  command: ["command", "prompt_version", "timeout", "max_calls"],
} as const;

export interface NamedSetting extends Setting {
  name: SettingName;
  flag: string;
  key: string;
}

export const ALL_SETTINGS: readonly NamedSetting[] = Object.entries(SETTINGS).map(([name, setting]) => {
  const key = name.replace(/[A-Z]/g, "_$&").toLowerCase();
  return { ...setting, name: name as SettingName, key, flag: `--${key.replaceAll("_", "-")}` };
});
export const SESSION_SETTINGS = ALL_SETTINGS.filter(({ scope }) => scope === "session");
export const AGENT_SETTINGS = ALL_SETTINGS.filter(({ scope }) => scope === "agent");

export function settingNamed(name: SettingName): NamedSetting {
  return ALL_SETTINGS.find((setting) => setting.name === name)!;
}

/** One setting's value, from its flag or else its default. */
export function settingValue<Name extends SettingName>(name: Name, flags: Flags): ValueOf<Name> {
  const { parse, flag, default: fallback } = settingNamed(name);
  const given = flags[name];
  return (given === undefined ? fallback : parse(given, flag)) as ValueOf<Name>;
}

/** Fills in the defaults. Until the suite has been read, `suite` is its name or path. */
export function resolveCondition(flags: Flags): Condition {
  const preset = settingValue("preset", flags);
  const all = over(
    { ...WORLDS[settingValue("world", flags)].defaults, ...(preset && PRESETS[preset]) },
    flags,
  );
  return recordOf(
    SESSION_SETTINGS,
    ({ name }) => settingValue(name, all),
    ALWAYS_RECORDED.session,
  ) as Condition;
}

export function agentOptions<Kind extends AgentKind>(
  kind: Kind,
  flags: Flags,
  { preset }: Condition,
): AgentOptions<Kind> {
  const all = over(preset ? PRESETS[preset] : {}, flags);
  const read = AGENT_SETTINGS.filter(({ readers }) => readers.includes(kind));
  return Object.fromEntries(read.map(({ name }) => [name, settingValue(name, all)])) as AgentOptions<Kind>;
}

/** An agent's part of the condition. `identity` has what no flag sets, such as its model. */
export function agentSettings(
  kind: AgentKind,
  flags: Flags,
  condition: Condition,
  identity: JsonObject,
): JsonObject {
  const options: JsonObject = agentOptions(kind, flags, condition);
  const circumstances = circumstancesOf(kind, flags, condition);
  const read = AGENT_SETTINGS.filter((setting) => isRead(setting, circumstances));
  return recordOf(read, ({ name }) => options[name], ALWAYS_RECORDED[kind], identity);
}

/** Whether a condition has a setting as its world and its preset would leave it. */
export function isDefault(condition: JsonObject, key: string): boolean {
  const setting = ALL_SETTINGS.find((setting) => setting.key === key);
  if (!setting) return false;
  const world = WORLDS[condition.world as WorldName] as World | undefined;
  const implied: Flags = { ...world?.defaults, ...PRESETS[condition.preset as keyof typeof PRESETS] };
  return condition[key] === recordedAs(setting, settingValue(setting.name, implied));
}

/** The names of the files behind a condition's digests. They are labels: the content identifies a file. */
export function fileNamesOf(flags: Flags): Record<string, string> | undefined {
  const files = ALL_SETTINGS.filter(({ name }) => typeof flags[name] === "object");
  const names = files.map(({ name, key }) => [key, (flags[name] as NamedText).name]);
  return names.length > 0 ? Object.fromEntries(names) : undefined;
}

export function circumstancesOf(kind: AgentKind, flags: Flags, condition: Condition): Circumstances {
  const { protocol, systemPrompt } = agentOptions(kind, flags, condition) as Partial<AgentOptions<"model">>;
  return { kind, world: WORLDS[condition.world], protocol, hasOwnRules: systemPrompt !== undefined };
}

export function isRead({ readers, unread }: Setting, circumstances: Circumstances): boolean {
  return readers.includes(circumstances.kind) && !unread?.(circumstances);
}

/** Equal for two conditions under which an agent would be sent just the same. */
export function effectOf(condition: JsonObject, circumstances: Circumstances): unknown[] {
  return SESSION_SETTINGS.map(({ key, unread, sameAs }) =>
    unread?.(circumstances) ? null : (sameAs?.(condition[key], circumstances) ?? condition[key]),
  );
}

/** The schema of each key that these settings give a condition, in the order in which it holds them. */
export function conditionEntries(settings: readonly NamedSetting[] = SESSION_SETTINGS): v.ObjectEntries {
  const always: readonly string[] = ALWAYS_RECORDED.session;
  return Object.fromEntries(
    settings
      .toSorted((a, b) => Number(always.includes(b.key)) - Number(always.includes(a.key)))
      .map(({ key, schema = v.unknown(), default: fallback }) => [
        key,
        !always.includes(key) ? v.optional(schema) : fallback === null ? v.nullable(schema) : schema,
      ]),
  );
}

function over(defaults: Flags, flags: Flags): Flags {
  return {
    ...defaults,
    ...Object.fromEntries(Object.entries(flags).filter(([, given]) => given !== undefined)),
  };
}

export function recordedAs({ record }: Setting, value: unknown): unknown {
  return record && value !== undefined ? record.as(value) : (value ?? null);
}

function recordOf(
  settings: readonly NamedSetting[],
  valueFor: (setting: NamedSetting) => unknown,
  always: readonly string[],
  identity: JsonObject = {},
): JsonObject {
  const recorded = { ...identity };
  for (const setting of settings) {
    const { key, record } = setting;
    const value = valueFor(setting);
    if (record === false || (value === setting.default && !always.includes(key))) continue;
    recorded[key] = recordedAs(setting, value);
  }
  return {
    ...Object.fromEntries(always.filter((key) => key in recorded).map((key) => [key, null])),
    ...recorded,
  };
}
