import { groupBy } from "../common/group-by.js";
import type { JsonObject } from "../common/json.js";
import { byText } from "../common/text.js";
import { type Caveats, caveatsOf } from "./caveats.js";
import { byLevel, type Demand } from "./demands.js";
import { type GroupEndings, groupEndingsOf } from "./group-endings.js";
import { type Row, type ScoredEpisode, type Subject, subjectOf } from "./row.js";
import {
  budgetOnSuccess,
  byMap,
  countedRows,
  type Figure,
  type Figures,
  type MacroFigures,
  macroFigures,
  pooledFigures,
} from "./stats/figures.js";
import { type Interval, intervalsOf } from "./stats/intervals.js";

/** One agent under one condition. */
export interface Group extends Subject, Figures, GroupEndings, Caveats {
  /** Only when split: the level of each demand, or null for maps that state none. */
  profile?: Partial<Record<Demand, string | null>>;
  /** How many count: all but those cut short by a fault. */
  episodes: number;
  maps: number;
  budget_on_success: number | null;
  macro: MacroFigures;
  intervals: Record<Figure, Interval | null>;
}

const conditionKeys = new WeakMap<JsonObject, string>();

export function groupKey({ agent, condition }: Pick<Row, "agent" | "condition">): string {
  let key = conditionKeys.get(condition);
  if (key === undefined) {
    key = JSON.stringify(Object.entries(condition).sort(([a], [b]) => byText(a, b)));
    conditionKeys.set(condition, key);
  }
  return `${agent}\n${key}`;
}

/** The episodes of each group, by its key. */
export function membersByGroup(episodes: readonly ScoredEpisode[]): Map<string, ScoredEpisode[]> {
  const groups = groupBy(episodes, ({ row }) => groupKey(row));
  return new Map(groups.map((members) => [groupKey(members[0]!.row), members]));
}

/** Best success first. Quitting early lowers an error rate, so nothing is ranked by those. */
export function groupEpisodes(episodes: readonly ScoredEpisode[], summaryOf = summarize): Group[] {
  return [...membersByGroup(episodes).values()]
    .map(summaryOf)
    .sort(
      (a, b) =>
        (b.success ?? -1) - (a.success ?? -1) ||
        (a.budget_used ?? 1) - (b.budget_used ?? 1) ||
        byText(groupKey(a), groupKey(b)),
    );
}

/** A `groupEpisodes` for logs that grow, which works out again only the groups whose rows have changed. */
export function rememberingGroups(): (episodes: readonly ScoredEpisode[]) => Group[] {
  const last = new Map<string, { rows: Set<Row>; group: Group }>();
  return (episodes) =>
    groupEpisodes(episodes, (members) => {
      const key = groupKey(members[0]!.row);
      const before = last.get(key);
      if (before?.rows.size === members.length && members.every(({ row }) => before.rows.has(row)))
        return before.group;
      last.set(key, { rows: new Set(members.map(({ row }) => row)), group: summarize(members) });
      return last.get(key)!.group;
    });
}

/** For each group, its parts by the levels of some demands, easiest first. */
export function splitGroups(
  groups: readonly Group[],
  episodes: readonly ScoredEpisode[],
  demands: readonly Demand[],
): Group[][] {
  const members = membersByGroup(episodes);
  const profileOf = ({ row }: ScoredEpisode): NonNullable<Group["profile"]> =>
    Object.fromEntries(demands.map((demand) => [demand, row.profile?.[demand] ?? null]));
  return groups.map((group) =>
    groupBy(members.get(groupKey(group))!, (episode) => JSON.stringify(profileOf(episode)))
      // A log does not say which levels the maps that were never handed out have.
      .map((part) => ({
        ...summarize(part),
        profile: profileOf(part[0]!),
        planned: null,
        never_started: null,
      }))
      .sort((a, b) =>
        demands.reduce(
          (order, demand) => order || byLevel(demand, a.profile[demand]!, b.profile[demand]!),
          0,
        ),
      ),
  );
}

function summarize(members: readonly ScoredEpisode[]): Group {
  const rows = countedRows(members.map(({ row }) => row));
  const maps = byMap(rows);
  return {
    ...subjectOf(rows[0] ?? members[0]!.row),
    episodes: rows.length,
    maps: maps.length,
    ...pooledFigures(rows),
    budget_on_success: budgetOnSuccess(rows),
    macro: macroFigures(rows),
    intervals: intervalsOf(maps),
    ...groupEndingsOf(members, rows),
    ...caveatsOf(members.map(({ row }) => row)),
  };
}
