import { byText } from "../common/text.js";
import { EXPLORATION_LEVELS, TASK_LEVELS } from "../suite/generate/levels.js";
import type { Profile } from "../worlds/map.js";

export type Demand = keyof Profile;
export const DEMANDS: readonly Demand[] = ["exploration", "exploitation", "tasks"];

/** Easiest first, then any level of a suite's own, then none. */
export function byLevel(demand: Demand, a: string | null, b: string | null): number {
  // The levels of exploitation are among those of exploration, in the same order.
  const known: readonly string[] = demand === "tasks" ? TASK_LEVELS : EXPLORATION_LEVELS;
  const rank = (level: string | null): number => {
    if (level === null) return known.length + 1;
    return known.includes(level) ? known.indexOf(level) : known.length;
  };
  return rank(a) - rank(b) || Number(a) - Number(b) || byText(a ?? "", b ?? "");
}
