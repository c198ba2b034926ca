import { groupBy } from "../../common/group-by.js";
import { byText } from "../../common/text.js";
import { rate } from "../../metric/score.js";
import { profileKey } from "../../suite/select.js";
import type { Row, Tally } from "../row.js";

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

/** Each figure is a sum of parts over a sum of wholes, with one of each from every episode. */
export const TERMS: Record<Figure, Record<"part" | "whole", (row: Tally) => number>> = {
  success: { part: (row) => Number(row.success), whole: () => 1 },
  budget_used: { part: budgetUsed, whole: () => 1 },
  exploration_error_rate: {
    part: (row) => row.exploration_errors,
    whole: (row) => row.exploration_eligible_steps,
  },
  exploitation_error_rate: {
    part: (row) => row.exploitation_errors,
    whole: (row) => row.exploitation_eligible_steps,
  },
};

export const isRate = (figure: Figure): boolean => figure !== "success" && figure !== "budget_used";

export function byFigure<Value>(make: (figure: Figure, index: number) => Value): Record<Figure, Value> {
  const entries = FIGURES.map((figure, index) => [figure, make(figure, index)]);
  return Object.fromEntries(entries);
}

/** Steps as a share of the budget, with any failure as all of it. */
function budgetUsed({ success, steps, action_budget }: Tally): number {
  return success ? steps / Math.max(action_budget, 1) : 1;
}

/** The leaderboard's budget column. */
export function budgetOnSuccess(rows: readonly Tally[]): number | null {
  return meanOf(rows.filter(({ success }) => success).map(budgetUsed));
}

/** The rows that count, in an order that their content alone decides: sums and draws depend on it. */
export function countedRows<Item extends Tally>(rows: readonly Item[]): Item[] {
  return rows
    .filter((row) => row.fault === undefined)
    .sort(
      (a, b) =>
        byText(a.map_hash, b.map_hash) ||
        byText(a.map_id, b.map_id) ||
        a.replicate - b.replicate ||
        budgetUsed(a) - budgetUsed(b) ||
        a.union_errors - b.union_errors ||
        byText(a.id, b.id),
    );
}

/** Each map's replicates. */
export function byMap<Item extends Tally>(rows: readonly Item[]): Item[][] {
  return groupBy(rows, (row) => row.map_hash + row.map_id);
}

/** Means over episodes, and all errors over all eligible steps, as the leaderboard has them. */
export function pooledFigures(rows: readonly Tally[]): Figures {
  const total = (term: (row: Tally) => number): number => rows.reduce((sum, row) => sum + term(row), 0);
  return byFigure((figure) => rate(total(TERMS[figure].part), total(TERMS[figure].whole)));
}

/** Means over a map's replicates, then a profile's maps, then profiles, as the published baselines have them. */
export function macroFigures(rows: readonly Row[]): MacroFigures {
  const profiles = groupBy(rows, profileKey).map(byMap);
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
export function meanOf(values: readonly (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length === 0 ? null : known.reduce((sum, value) => sum + value) / known.length;
}

/** A sum of fractions depends on their order, so this one sorts them first. */
export function orderlessSum(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b).reduce((sum, value) => sum + value, 0);
}
