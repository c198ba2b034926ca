import { groupBy } from "../../common/group-by.js";
import type { Subject } from "../row.js";

const SHORT_HASH = 6;

/** The conditions of some groups, as `key=value` words. Settings that are null are left out. */
export interface Conditions {
  shared: string[];
  /** For each group, what tells it from the others. */
  differing: string[][];
  /** For each group, the settings that only its kind of agent has, and that do not vary. */
  own: string[][];
}

export function settingText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

/** Each group's settings as text, with its suite by name where the name tells suites apart. */
export function settingsOf(groups: readonly Subject[]): Map<string, string>[] {
  const hashOf = ({ condition }: Subject): string => String(condition.suite);
  // The same maps under two file names are one suite, and get one name.
  const names = new Map(groups.map((group) => [hashOf(group), group.suite]));
  const inUse = [...names.values()];
  return groups.map((group) => {
    const settings = new Map(
      Object.entries(group.condition).map(([key, value]) => [key, settingText(value)]),
    );
    const name = names.get(hashOf(group))!;
    const isShared = inUse.indexOf(name) !== inUse.lastIndexOf(name);
    return settings.set("suite", isShared ? `${name}@${hashOf(group).slice(0, SHORT_HASH)}` : name);
  });
}

export function describeConditions(groups: readonly Subject[]): Conditions {
  const settings = settingsOf(groups);
  const agents = groupBy(groups.keys(), (index) => groups[index]!.agent);
  const keys = [...new Set(settings.flatMap((own) => [...own.keys()]))];
  const differs = (key: string): boolean =>
    new Set(settings.flatMap((own) => own.get(key) ?? [])).size > 1 ||
    agents.some((indexes) => new Set(indexes.map((index) => settings[index]!.has(key))).size > 1);
  const differing = keys.filter(differs);
  const fixed = keys.filter((key) => !differing.includes(key));
  const shared = fixed.filter((key) => settings.every((own) => own.has(key)));
  const words = (own: Map<string, string> | undefined, wanted: string[]): string[] =>
    wanted.filter((key) => (own?.get(key) ?? "null") !== "null").map((key) => `${key}=${own!.get(key)}`);
  // A model with no label is already named by its agent.
  const beyondName = (index: number, wanted: string[]): string[] =>
    words(settings[index], wanted).filter((word) => word !== groups[index]!.agent.replace(":", "="));
  const unshared = fixed.filter((key) => !shared.includes(key));
  return {
    shared: words(settings[0], shared),
    differing: groups.map((_, index) => beyondName(index, differing)),
    own: groups.map((_, index) => beyondName(index, unshared)),
  };
}
