import { groupBy } from "../common/group-by.js";
import type { JsonObject } from "../common/json.js";
import { byText } from "../common/text.js";
import { type Figures, type MacroFigures, macroFigures, pooledFigures } from "./figures.js";
import type { Row, ScoredEpisode } from "./row.js";

/** One agent under one condition. */
export interface Group extends Figures {
  agent: string;
  suite: string;
  condition: JsonObject;
  /** How many count: all but those cut short by a fault. */
  episodes: number;
  macro: MacroFigures;
  /** Failures that had budget left: given up, left open, or ended by a runner. */
  ended_early: number;
  /** Null when the suite has no end. */
  never_started: number | null;
  faults: number;
  seen_before: number;
}

export function groupKey({ agent, condition }: Pick<Row, "agent" | "condition">): string {
  return JSON.stringify([agent, Object.entries(condition).sort(([a], [b]) => byText(a, b))]);
}

/** Best success first. Quitting early lowers an error rate, so nothing is ranked by those. */
export function groupEpisodes(episodes: readonly ScoredEpisode[]): Group[] {
  return groupBy(episodes, ({ row }) => groupKey(row))
    .map(summarize)
    .sort(
      (a, b) =>
        (b.success ?? -1) - (a.success ?? -1) ||
        (a.budget_used ?? 1) - (b.budget_used ?? 1) ||
        byText(groupKey(a), groupKey(b)),
    );
}

function summarize(members: readonly ScoredEpisode[]): Group {
  const { agent, suite, condition } = members[0]!.row;
  const rows = members.map(({ row }) => row).filter((row) => row.fault === undefined);
  return {
    agent,
    suite,
    condition,
    episodes: rows.length,
    ...pooledFigures(rows),
    macro: macroFigures(rows),
    ended_early: rows.filter(
      (row) => row.terminated_reason === "gave_up" || row.terminated_reason === "incomplete",
    ).length,
    never_started: neverStarted(members),
    faults: members.length - rows.length,
    seen_before: rows.filter((row) => row.seen_before).length,
  };
}

function neverStarted(members: readonly ScoredEpisode[]): number | null {
  const replicates = new Set(members.map(({ row }) => row.replicate)).size;
  const started = new Set(members.map(({ row }) => `${row.replicate} ${row.map_hash} ${row.map_id}`)).size;
  let most = -1;
  for (const { planned } of members) {
    if (planned) most = Math.max(most, "all" in planned ? planned.all : planned.each * replicates);
  }
  return most < 0 ? null : Math.max(0, most - started);
}
