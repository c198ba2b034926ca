// It also runs in a browser.

import { roundDollars, tokensIn } from "../log/cost.js";
import type { Tally } from "./row.js";
import { orderlessSum } from "./stats/figures.js";

/** In dollars. A figure is null, never zero, when no episode's cost is known. */
export interface Costs {
  /** All that is known to have been paid, for attempts that a fault cut short too. */
  cost_usd: number | null;
  /** These two are over the episodes that count and whose cost is known: a fault is not the agent's expense. */
  cost_per_episode: number | null;
  cost_per_success: number | null;
  /** That of its episodes, or "mixed". */
  cost_source: string | null;
  /** How many episodes were played at a cost that is not known. */
  cost_unknown: number;
}

export type Costed = Pick<
  Tally,
  "cost_usd" | "cost_source" | "fault" | "success" | "steps" | "input_tokens" | "output_tokens"
>;

/** Of all of a group's rows, faults included. */
export function costsOf(rows: readonly Costed[]): Costs {
  const known = rows.filter((row) => typeof row.cost_usd === "number");
  const counted = known.filter((row) => row.fault === undefined);
  const per = (count: number): number | null => (count > 0 ? roundDollars(totalOf(counted) / count) : null);
  const sources = new Set(known.map((row) => row.cost_source));
  // A row with no such field is a baseline's, unless its runner was killed before it could log what it spent.
  const isPaidFor = rows.some((row) => row.cost_usd !== undefined);
  return {
    cost_usd: known.length > 0 ? roundDollars(totalOf(known)) : null,
    cost_per_episode: per(counted.length),
    cost_per_success: per(counted.filter((row) => row.success).length),
    cost_source: sources.size > 1 ? "mixed" : (known[0]?.cost_source ?? null),
    cost_unknown: isPaidFor ? rows.filter(hasUnknownCost).length : 0,
  };
}

/** An attempt with no step and no token, as when a server was down, has nothing to pay for. */
export function hasUnknownCost(row: Costed): boolean {
  return typeof row.cost_usd !== "number" && (row.steps > 0 || tokensIn(row) > 0);
}

function totalOf(rows: readonly Costed[]): number {
  return orderlessSum(rows.map((row) => row.cost_usd!));
}
