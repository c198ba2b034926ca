import { digest } from "../common/digest.js";
import { byText } from "../common/text.js";
import type { ForageMap } from "../worlds/map.js";

/** Identifies a map by its content: its id, budget, labels and the order of its keys do not count. */
export function mapHash({ rows, start, goal, tasks }: ForageMap): string {
  const sorted = Object.entries(tasks).sort(([a], [b]) => byText(a, b));
  return digest([rows, start, goal, sorted.map(([name, { at, needs = [] }]) => [name, at, needs])]);
}

/** Identifies a suite by its maps and their budgets, in order. */
export function suiteHash(maps: readonly ForageMap[]): string {
  return digest(maps.map((map) => [mapHash(map), map.budget]));
}
