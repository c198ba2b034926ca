import { groupBy } from "../common/group-by.js";
import { byText } from "../common/text.js";
import { INTERRUPTED, isLimit } from "../log/endings.js";
import { USAGE_FIELDS, type Usage } from "../log/records.js";
import { type Costs, costsOf } from "./costs.js";
import type { Row, ScoredEpisode } from "./row.js";
import { meanOf, orderlessSum } from "./stats/figures.js";

/** What a reader must know beside a group's figures. Its usage includes what faults wasted. */
export interface GroupEndings extends Usage, Costs {
  /** Failures that had budget left: given up, left open, or ended by a runner. */
  ended_early: number;
  /** How many episodes it was meant to play. Null when the suite has no end. */
  planned: number | null;
  never_started: number | null;
  /** Episodes cut short by a provider or a machine. They are in no figure. */
  faults: number;
  /** Those of the faults whose run was stopped, as by Ctrl-C or a token budget, or is still playing them. */
  interrupted: number;
  /** Episodes with no result yet whose fault came at the same step on each of two or more attempts. */
  recurring_faults: number;
  /** Episodes that were started again after a fault. */
  restarts: number;
  tainted: number;
  seen_before: number;
  /** How many failed, for each reason. */
  failures: Record<string, number>;
  /** Success among the episodes that no limit ended. */
  success_without_limits: number | null;
  /** Input and output together, as a mean over the counted episodes that report any. */
  tokens_per_episode: number | null;
}

/** `rows` are those of the members that count. */
export function groupEndingsOf(members: readonly ScoredEpisode[], rows: readonly Row[]): GroupEndings {
  const count = (test: (row: Row) => unknown): number => rows.filter(test).length;
  const unlimited = rows.filter((row) => !isLimit(row.failure));
  return {
    ended_early: count(({ terminated_reason: reason }) => reason === "gave_up" || reason === "incomplete"),
    ...progressOf(members),
    faults: members.length - rows.length,
    interrupted: members.filter(({ row }) => row.fault === INTERRUPTED.reason).length,
    recurring_faults: countRecurringFaults(members),
    restarts: count((row) => row.attempt),
    tainted: count((row) => row.tainted),
    seen_before: count((row) => row.seen_before),
    failures: failuresOf(rows),
    success_without_limits: meanOf(unlimited.map((row) => Number(row.success))),
    tokens_per_episode: meanOf(rows.map(tokensOf)),
    ...usageOf(members),
    ...costsOf(members.map(({ row }) => row)),
  };
}

export function progressOf(
  members: readonly ScoredEpisode[],
): Pick<GroupEndings, "planned" | "never_started"> {
  const replicates = new Set(members.map(({ row }) => row.replicate)).size;
  const started = new Set(members.map(({ row }) => `${row.replicate} ${row.map_hash} ${row.map_id}`)).size;
  let most = -1;
  for (const { planned } of members) {
    if (planned) most = Math.max(most, "all" in planned ? planned.all : planned.each * replicates);
  }
  if (most < 0) return { planned: null, never_started: null };
  return { planned: Math.max(most, started), never_started: Math.max(0, most - started) };
}

function countRecurringFaults(members: readonly ScoredEpisode[]): number {
  if (members.every(({ row }) => row.fault === undefined)) return 0;
  return groupBy(members, ({ row }) => `${row.replicate} ${row.map_hash}`).filter((attempts) => {
    const steps = attempts.flatMap(({ origin }) => origin?.faultSteps ?? []);
    return attempts.every(({ row }) => row.fault) && steps.length > 1 && new Set(steps).size === 1;
  }).length;
}

/** How an episode ended, in one word. */
export function endingOf(row: Row): string {
  return row.fault ?? row.failure ?? (row.success ? "success" : row.terminated_reason);
}

function failuresOf(rows: readonly Row[]): Record<string, number> {
  const counts = groupBy(
    rows.filter((row) => !row.success),
    endingOf,
  ).map((same): [string, number] => [endingOf(same[0]!), same.length]);
  return Object.fromEntries(counts.sort((a, b) => b[1] - a[1] || byText(a[0], b[0])));
}

function tokensOf({ input_tokens: input, output_tokens: output }: Row): number | null {
  return input === undefined && output === undefined ? null : (input ?? 0) + (output ?? 0);
}

function usageOf(members: readonly ScoredEpisode[]): Usage {
  const usage: Usage = {};
  for (const field of USAGE_FIELDS) {
    const known = members.map(({ row }) => row[field]).filter((value) => value !== undefined);
    if (known.length > 0) usage[field] = orderlessSum(known);
  }
  return usage;
}
