import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { agentName, createAgent } from "../agents/registry.js";
import { InputError } from "../common/errors.js";
import { isObject, type JsonObject } from "../common/json.js";
import { holdsHidden } from "../common/secrets.js";
import { forShell } from "../common/shell.js";
import {
  ALL_SETTINGS,
  agentSettings,
  circumstancesOf,
  effectOf,
  type Flags,
  isDefault,
  isRead,
  type NamedSetting,
  resolveCondition,
  type SettingName,
  settingNamed,
} from "../conditions/condition.js";
import type { AgentKind } from "../conditions/setting.js";
import { concludeFrom } from "../evaluate/diagnose/advice.js";
import type { Change } from "../evaluate/diagnose/causes.js";
import type { Findings } from "../evaluate/diagnose/diagnose.js";
import type { Advice, Adviser } from "../evaluate/diagnose/groups.js";
import { wholeCondition } from "../evaluate/from-logs.js";
import { groupKey } from "../evaluate/groups.js";
import type { Row } from "../evaluate/row.js";
import { resolveSetup } from "../session/setup.js";
import { WORDING_VERSION } from "../session/wording.js";
import type { loadSuite } from "../suite/read-suite.js";
import { addressOf, keptFilePath } from "./arm-inputs.js";
import { suiteLoader } from "./arms.js";
import { type RecordedArm, readManifest } from "./manifest.js";

/** The maps of `hard` are long, so a first look at another suite is a short one. */
const MAPS_OF_ANOTHER_SUITE = 10;

/** Flags as they are typed: a file by its path, and a switch as true. */
type Typed = { [Name in SettingName]?: string | true };

/** Advises on a group, with the command that adds one arm to its run if it has one. */
export function createAdviser(): Adviser {
  const load = suiteLoader();
  return async (findings, { row, origin }) => {
    const { advice, untried } = suggestionFor(findings, row);
    const folder = origin && join(dirname(origin.path), "..");
    const arm = folder === undefined ? undefined : armOf(row, folder);
    const [best] = untried;
    if (!best) return adviceOf(advice);
    if (!arm) {
      const isServed = origin && settingNamed(best.setting).scope === "session";
      const how = isServed ? "Serve it again with that flag" : "Make that change where the agent runs";
      return adviceOf([...advice, `${how}, and compare the two.`]);
    }

    const change = untried.find((candidate) => reaches(candidate, row, arm.agent.kind));
    if (change !== best) advice.push("forage cannot set that for this agent.");
    if (!change) return adviceOf(advice);
    const typed = typedFlagsOf(arm, row, folder!);
    if (!(await playsTheSame(typed, arm, row, load)))
      return adviceOf([
        ...advice,
        `Add ${flagOf(change)} to the run's command, which its folder cannot give whole.`,
      ]);
    if (change !== best) advice.push(`The command tries ${described(change)} instead.`);
    if (!settingNamed(change.setting).readers.includes(arm.agent.kind))
      advice.push("A baseline will play just the same under it.");
    return adviceOf([...advice, ...noteOnServer(arm)], commandFor(arm, folder!, typed, change));
  };
}

/** The start of any advice, which needs nothing of a run's folder, and the changes left to try, best first. */
export function suggestionFor(findings: Findings, row: Row): { advice: string[]; untried: Change[] } {
  const { sentence, changes } = concludeFrom(findings);
  const untried = row.condition.player === "human" ? [] : changes.filter((change) => !isInForce(change, row));
  return { advice: untried[0] ? [sentence, `Try ${described(untried[0])}.`] : [sentence], untried };
}

const flagOf = ({ setting, value }: Change): string => `${settingNamed(setting).flag} ${value}`;
const described = (change: Change): string => `${change.words} (${flagOf(change)})`;

function adviceOf(sentences: readonly string[], command: string | null = null): Advice {
  return { advice: sentences.join(" ") + (command === null ? "" : `\n${command}`), command };
}

function armOf(row: Row, folder: string): RecordedArm | undefined {
  try {
    return readManifest(folder).find(({ agent, condition, agent_settings, versions }) => {
      const whole = wholeCondition(condition, versions.wording, agent_settings);
      return groupKey({ agent: agent.label, condition: whole }) === groupKey(row);
    });
  } catch (error) {
    // The logs are enough for a diagnosis, and the next run there will say what is wrong.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function isInForce({ setting, value }: Change, { suite, condition }: Row): boolean {
  const { key } = settingNamed(setting);
  if (setting === "suite") return suite === value;
  // A summary holds all that a probe could tell.
  if (setting === "memory" && condition.memory === "summary") return true;
  return key in condition ? String(condition[key]) === value : isDefault({ ...condition, [key]: value }, key);
}

/** Whether a run would play a new arm for it. */
function reaches({ setting, value }: Change, { condition }: Row, kind: AgentKind): boolean {
  const { key, scope, readers } = settingNamed(setting);
  if (scope === "agent") return readers.includes(kind);
  const flags = { world: String(condition.world), protocol: condition.protocol as string | undefined };
  const circumstances = circumstancesOf(kind, flags, resolveCondition(flags));
  const effectUnder = (settings: JsonObject): string => String(effectOf(settings, circumstances));
  return effectUnder({ ...condition, [key]: value }) !== effectUnder(condition);
}

/** Each setting that the arm records, as its flag would give it. */
function typedFlagsOf(arm: RecordedArm, { condition, file_names }: Row, folder: string): Typed {
  const typed: Typed = {};
  for (const { name, key, load } of ALL_SETTINGS) {
    const value = arm.flags?.[key] ?? condition[key];
    if (value == null || value === false) continue;
    if (load && !arm.flags?.[key]) {
      const file = file_names?.[key] ?? "";
      const kept = keptFilePath(folder, String(value), file);
      // An older run kept no copy, but the file may still lie where the user stands.
      typed[name] = existsSync(kept) ? asArgument(kept) : file;
    } else typed[name] = value === true ? value : isObject(value) ? JSON.stringify(value) : String(value);
  }
  // A null is otherwise a flag that was not given.
  if (condition.timeout === null && !isDefault(condition, "timeout")) typed.timeout = "none";
  if (typeof arm.server === "object") typed.baseUrl = addressOf(arm.server);
  return { ...typed, suite: String(arm.suite.source) };
}

/** Whether the flags give the arm's own condition. A file may have changed, or a secret been left out. */
async function playsTheSame(
  typed: Typed,
  arm: RecordedArm,
  row: Row,
  load: typeof loadSuite,
): Promise<boolean> {
  try {
    const given = ALL_SETTINGS.map(({ name, flag, load: read }) => {
      const value = typed[name];
      return [name, read && typeof value === "string" ? read(value, flag) : value];
    });
    const flags: Flags = Object.fromEntries(given);
    const { condition } = resolveSetup(flags, {}, load);
    const { settings } = await createAgent(arm.agent, flags, condition);
    const whole = wholeCondition(condition, WORDING_VERSION, settings);
    return !holdsHidden(settings) && groupKey({ agent: row.agent, condition: whole }) === groupKey(row);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** It has no `--seed`, since a run goes on with the one that its folder holds. */
function commandFor(
  arm: RecordedArm,
  folder: string,
  typed: Typed,
  { setting: name, value }: Change,
): string {
  const { label, kind } = arm.agent;
  const agent = agentName(arm.agent);
  const changed = { ...typed, [name]: value };
  const { limit, ids = [] } =
    name === "suite" ? { limit: MAPS_OF_ANOTHER_SUITE } : (arm.suite as { limit?: number; ids?: string[] });
  const options: (readonly [flag: string, value: unknown])[] = [
    ["--agent", label === agent ? agent : `${label}=${agent}`],
    ["--out", asArgument(folder)],
    ...neededSettings(kind, changed)
      .filter((setting) => setting.name !== name)
      .map((setting) => [setting.flag, changed[setting.name]] as const),
    ...(limit === undefined ? [] : [["--limit", limit] as const]),
    ...ids.map((id) => ["--map", id] as const),
    ...(arm.repeats > 1 && name !== "suite" ? [["--repeats", arm.repeats] as const] : []),
    [settingNamed(name).flag, value],
  ];
  const words = options.flatMap(([flag, given]) =>
    given === true ? [flag] : [flag, forShell(String(given))],
  );
  return ["forage", "run", ...words].join(" ");
}

/** Those whose value is not what the world and the preset give anyway. */
function neededSettings(kind: AgentKind, typed: Typed): NamedSetting[] {
  const base = resolveCondition({ world: typed.world, preset: typed.preset });
  const defaults: JsonObject = {
    ...base,
    ...agentSettings(kind, {}, base, {}),
    world: settingNamed("world").default,
    preset: null,
  };
  const circumstances = circumstancesOf(kind, { protocol: typed.protocol }, base);
  return ALL_SETTINGS.filter((setting) => {
    const { name, key, scope } = setting;
    if (typed[name] === undefined || String(typed[name]) === String(defaults[key])) return false;
    return scope === "session" || isRead(setting, circumstances);
  });
}

/** A run keeps no address that might hold a key, so the command must find that in the environment. */
function noteOnServer({ agent, server }: RecordedArm): string[] {
  if (agent.kind !== "model" || typeof server === "object") return [];
  if (/^compatible\//i.test(agent.name))
    return ["The command needs the server's address in FORAGE_BASE_URL."];
  return server ? ["Add the run's --base-url, which its folder does not keep."] : [];
}

/** Forage would take a leading ~ for the home folder, and a lone - for stdout. */
function asArgument(path: string): string {
  return /^[~-]/.test(path) ? resolve(path) : path;
}
