import { digest } from "../common/digest.js";
import { byText } from "../common/text.js";
import type { ForageMap } from "../worlds/map.js";

/** Identifies a map by its content: its id, budget, labels and the order of its keys do not count. */
export function mapHash({ rows, start, goal, tasks }: ForageMap): string {
  const sorted = Object.entries(tasks).sort(([a], [b]) => byText(a, b));
  return digest([rows, start, goal, sorted.map(([name, { at, needs = [] }]) => [name, at, needs])]);
}

/** The same with task names aside: a task is known by where it stands. */
export function namelessHash({ rows, start, goal, tasks }: ForageMap): string {
  const placeOf = (name: string): string => tasks[name]!.at.join();
  const asSet = (items: string[]): string => JSON.stringify([...new Set(items)].sort(byText));
  const placed = Object.values(tasks).map(
    ({ at, needs = [] }) => `${at} ${asSet(needs.map((group) => asSet(group.map(placeOf))))}`,
  );
  return digest([rows, start, placeOf(goal), placed.sort(byText)]);
}

/** Identifies a suite by its maps and their budgets, in order. */
export function suiteHash(maps: readonly ForageMap[]): string {
  return digest(maps.map((map) => [mapHash(map), map.budget]));
}
