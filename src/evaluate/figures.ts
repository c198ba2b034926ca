import { groupBy } from "../common/group-by.js";
import { poolRates } from "../metric/score.js";
import { profileKey } from "../suite/select.js";
import type { Row } from "./row.js";

export const FIGURES = [
  "success",
  "budget_used",
  "exploration_error_rate",
  "exploitation_error_rate",
] as const;
export type Figure = (typeof FIGURES)[number];

/** A figure with nothing to count is null. */
export type Figures = Record<Figure, number | null>;
export type MacroFigures = Figures & { steps: number | null; coverage: number | null };

/** Steps as a share of the budget, with any failure as all of it. */
export function budgetUsed({ success, steps, action_budget }: Row): number {
  return success ? steps / Math.max(action_budget, 1) : 1;
}

/** Means over episodes, and all errors over all eligible steps, as the leaderboard has them. */
export function pooledFigures(rows: readonly Row[]): Figures {
  const { exploration_error_rate, exploitation_error_rate } = poolRates(rows);
  return {
    success: meanOf(rows.map((row) => Number(row.success))),
    budget_used: meanOf(rows.map(budgetUsed)),
    exploration_error_rate,
    exploitation_error_rate,
  };
}

/** Means over a map's replicates, then a profile's maps, then profiles, as the published baselines have them. */
export function macroFigures(rows: readonly Row[]): MacroFigures {
  const profiles = groupBy(rows, profileKey).map((profile) =>
    groupBy(profile, (row) => row.map_hash + row.map_id),
  );
  const macro = (value: (row: Row) => number | null): number | null =>
    meanOf(profiles.map((maps) => meanOf(maps.map((replicates) => meanOf(replicates.map(value))))));
  return {
    success: macro((row) => Number(row.success)),
    budget_used: macro(budgetUsed),
    exploration_error_rate: macro((row) => row.exploration_error_rate),
    exploitation_error_rate: macro((row) => row.exploitation_error_rate),
    steps: macro((row) => row.steps),
    coverage: macro((row) => row.coverage),
  };
}

/** Skips nulls. */
function meanOf(values: readonly (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length === 0 ? null : known.reduce((sum, value) => sum + value) / known.length;
}
