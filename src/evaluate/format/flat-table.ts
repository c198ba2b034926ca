import { groupBy } from "../../common/group-by.js";
import { isObject, type JsonObject } from "../../common/json.js";
import type { Group } from "../groups.js";
import { FIGURES } from "../stats/figures.js";
import { tellsApart } from "./conditions.js";

export type Cell = string | number | boolean | null;
type FlatRow = Record<string, Cell>;

/** Rows with no list or object in a cell. `rows` may be too many to hold, and is walked once. */
export interface FlatTable {
  columns: string[];
  /** The columns that a reader is shown unless others are asked for. */
  brief: string[];
  rows: Iterable<FlatRow>;
}

/** Counts by name, in which a name that is missing has counted nothing. */
const TALLY = /^(failures|marks)\./;

export function groupTable(groups: readonly Group[]): FlatTable {
  const rows = groups.map(({ intervals, success_bounds: [low, high], ...group }) => {
    const row: JsonObject = {};
    for (const [key, value] of Object.entries(group)) {
      row[key] = value;
      if (!(key in intervals)) continue;
      const [least = null, most = null] = intervals[key as keyof typeof intervals] ?? [];
      Object.assign(row, { [`${key}_low`]: least, [`${key}_high`]: most });
    }
    return flattened({ ...row, success_bounds_low: low, success_bounds_high: high });
  });
  const columns = columnsOf(rows);
  for (const row of rows) for (const column of columns) if (TALLY.test(column)) row[column] ??= 0;
  const hasFaults = groups.some(({ faults }) => faults > 0);
  const hasCosts = groups.some(({ cost_usd }) => cost_usd !== null);
  const brief = [
    ...subjectColumns(rows, columns),
    ...columns.filter((column) => column.startsWith("profile.")),
    "episodes",
    ...FIGURES.flatMap((figure) => [figure, `${figure}_low`, `${figure}_high`]),
    ...(hasFaults ? ["faults", "success_bounds_low", "success_bounds_high"] : []),
    ...columns.filter((column) => column.startsWith("marks.")),
    ...(hasCosts ? ["cost_per_episode", "cost_per_success"] : []),
    ...(hasCosts && groups.some(({ cost_unknown }) => cost_unknown > 0) ? ["cost_unknown"] : []),
    ...(["models", "agent_versions", "generator_versions"] as const).filter((key) =>
      groups.some((group) => group[key]?.[1] !== undefined),
    ),
  ];
  return { columns, brief, rows };
}

export function episodeTable(episodes: readonly object[]): FlatTable {
  const rows = episodes.map((episode) => flattened(episode));
  const columns = columnsOf(rows);
  const shown = [
    "map_id",
    "replicate",
    "success",
    "steps",
    "exploration_error_rate",
    "exploitation_error_rate",
  ];
  const notes = ["cost_usd", "failure", "fault", "marks"].filter((column) =>
    rows.some((row) => row[column] != null),
  );
  return { columns, brief: [...subjectColumns(rows, columns), ...shown, ...notes], rows };
}

/** `stepColumns` is given, since there may be too many steps to look through twice. */
export function stepTable<Episode>(
  episodes: readonly Episode[],
  headOf: (episode: Episode) => object,
  stepsOf: (episode: Episode) => readonly object[],
  stepColumns: readonly string[],
): FlatTable {
  const heads = episodes.map((episode) => flattened(headOf(episode)));
  function* rows(): Generator<FlatRow> {
    for (const [index, episode] of episodes.entries()) {
      for (const step of stepsOf(episode)) yield flattened(step, "", { ...heads[index] });
    }
  }
  const columns = columnsOf(heads);
  const unshown = ["reason", "targets", "progress", "gain", "stale"];
  const brief = [
    ...subjectColumns(heads, columns),
    "map_id",
    "replicate",
    ...stepColumns.filter((column) => !unshown.includes(column)),
  ];
  return { columns: [...columns, ...stepColumns], brief, rows: rows() };
}

/** Nested keys are joined by dots, and a list of plain values by semicolons. */
function flattened(value: unknown, key = "", row: FlatRow = {}): FlatRow {
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) row[key] = value.join(";");
  else if (isObject(value) || Array.isArray(value)) {
    for (const [inner, item] of Object.entries(value)) flattened(item, key ? `${key}.${inner}` : inner, row);
  } else if (value !== undefined) row[key] = value as Cell;
  return row;
}

/** Every key of any row, with the parts of a nested one together. A null that stands for such parts is left out. */
function columnsOf(rows: readonly FlatRow[]): string[] {
  const keys = new Set<string>();
  for (const row of rows) for (const key in row) keys.add(key);
  const all = [...keys];
  const families = [...new Set(all.map((key) => key.split(".")[0]))];
  return all
    .filter(
      (key) => !all.some((other) => other.startsWith(`${key}.`)) || rows.some((row) => row[key] != null),
    )
    .sort((a, b) => families.indexOf(a.split(".")[0]) - families.indexOf(b.split(".")[0]));
}

/** The agent, and whatever tells its rows from others. */
function subjectColumns(rows: readonly FlatRow[], columns: readonly string[]): string[] {
  const agents = groupBy(rows, (row) => row.agent);
  const varies = (column: string): boolean => tellsApart(agents, (row) => row[column]);
  return [
    "agent",
    ...columns.filter((column) => /^(suite$|condition\.|file_names\.)/.test(column) && varies(column)),
  ];
}
