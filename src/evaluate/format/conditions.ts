import { groupBy } from "../../common/group-by.js";
import { isDefault } from "../../conditions/condition.js";
import type { Subject } from "../row.js";

const SHORT_HASH = 6;
/** Digests and versions, which say something only where they differ. */
const MARKERS = ["wording", "prompt_version", "command"];

/** The conditions of some groups, as `key=value` words. A default is left out, unless it tells groups apart. */
export interface Conditions {
  shared: string[];
  /** For each group, what tells it from the others. */
  differing: string[][];
  /** For each group, its agent and `differing` as one name. */
  labels: string[];
  /** For each group, the settings that only its kind of agent has, and that do not vary. */
  own: string[][];
}

export function settingText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

/** The sentence that gives a group's `own` settings, if it has any. */
export function ownSettingsText(own: readonly string[]): string[] {
  return own.length > 0 ? [`Settings: ${own.join(", ")}.`] : [];
}

/** What stands for each digest in a group's condition: the name of its suite, and of each file. */
export function namesOf({ suite, file_names }: Subject): Record<string, string> {
  return { ...file_names, suite };
}

/** Each group's settings as text, with files by name where the name tells them apart. */
export function settingsOf(groups: readonly Subject[]): Map<string, string>[] {
  // The same content under two file names is one setting, and gets one name.
  const names = new Map<string, string>();
  for (const group of groups) {
    for (const [key, name] of Object.entries(namesOf(group)))
      names.set(`${key} ${group.condition[key]}`, name);
  }
  const inUse = [...names.values()];
  const textOf = (key: string, value: unknown): string => {
    const name = names.get(`${key} ${value}`);
    if (name === undefined) return settingText(value);
    return inUse.indexOf(name) === inUse.lastIndexOf(name)
      ? name
      : `${name}@${String(value).slice(0, SHORT_HASH)}`;
  };
  return groups.map(
    ({ condition }) => new Map(Object.entries(condition).map(([key, value]) => [key, textOf(key, value)])),
  );
}

/** Whether a setting varies. That one agent has it and another lacks it tells no more than their names do. */
export function tellsApart<Item>(byAgent: readonly Item[][], settingOf: (item: Item) => unknown): boolean {
  const values = byAgent.map((own) => [...new Set(own.map(settingOf))]);
  return (
    values.some((own) => own.length > 1) ||
    new Set(values.flat().filter((value) => value !== undefined)).size > 1
  );
}

export function describeConditions(groups: readonly Subject[]): Conditions {
  const settings = settingsOf(groups);
  const agents = groupBy(groups.keys(), (index) => groups[index]!.agent);
  const keys = [...new Set(settings.flatMap((own) => [...own.keys()]))];
  const differing = keys.filter((key) => tellsApart(agents, (index) => settings[index]!.get(key)));
  const fixed = keys.filter((key) => !differing.includes(key));
  const shared = fixed.filter((key) => settings.every((own) => own.has(key)));
  const words = (own: Map<string, string> | undefined, wanted: string[]): string[] =>
    wanted.filter((key) => (own?.get(key) ?? "null") !== "null").map((key) => `${key}=${own!.get(key)}`);
  const notable = (index: number, wanted: string[]): string[] => {
    const { agent, condition } = groups[index]!;
    // An agent with no label already names its program and its model.
    const isInName = (key: string): boolean =>
      ["assistant", "model"].includes(key) && /^(model|assistant):/.test(agent);
    const isPlain = (key: string): boolean =>
      !differing.includes(key) && (MARKERS.includes(key) || isDefault(condition, key));
    return words(
      settings[index],
      wanted.filter((key) => !isInName(key) && !isPlain(key)),
    );
  };
  const unshared = fixed.filter((key) => !shared.includes(key));
  const telling = groups.map((_, index) => notable(index, differing));
  return {
    shared: groups.length > 0 ? notable(0, shared) : [],
    differing: telling,
    labels: groups.map(({ agent }, index) => [agent, ...telling[index]!].join(", ")),
    own: groups.map((_, index) => notable(index, unshared)),
  };
}
