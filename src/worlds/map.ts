export const MAP_FORMAT = "forage-map/1";
export const MAX_MAP_SIDE = 256;
export const MAX_TASKS = 256;
export const WALL = "#";
export const FLOOR = ".";
/** A map's budget, unless it states one, in steps for each open cell. */
export const DEFAULT_BUDGET_FACTOR = 3;

/** `[x, y]`, with `[0, 0]` at the bottom left. */
export type Point = [x: number, y: number];

/** Alternatives: `[["A", "B"], ["C"]]` is A and B, or C. `[]` is nothing. */
export type Needs = string[][];

export interface Task {
  at: Point;
  needs?: Needs;
}

/** The demands that a map was drawn with. */
export interface Profile {
  exploration?: string;
  exploitation?: string;
  tasks?: string;
}

/** What a submission to the benchmark's leaderboard must quote of the record that a map came from. */
interface BenchmarkOrigin {
  version: string;
  split: string | null;
  episode_sha256: string;
}

/** A map as a suite file holds it: `JSON.stringify` gives its line. */
export interface ForageMap {
  format: typeof MAP_FORMAT;
  id: string;
  /** Top to bottom, with `#` for a wall and `.` for an open cell. */
  rows: string[];
  start: Point;
  goal: string;
  tasks: Record<string, Task>;
  budget: number;
  profile?: Profile;
  canary?: string | Record<string, string>;
  benchmark?: BenchmarkOrigin;
  notes?: unknown;
}

export function isOpenAt(rows: readonly string[], x: number, y: number): boolean {
  return rows[rows.length - 1 - y]?.[x] === FLOOR;
}

export function countOpenCells(rows: readonly string[]): number {
  let count = 0;
  for (const row of rows) for (let x = 0; x < row.length; x++) if (row[x] === FLOOR) count += 1;
  return count;
}

/** The same map with other task names. */
export function renameTasks(map: ForageMap, rename: (name: string) => string): ForageMap {
  const tasks = Object.entries(map.tasks).map(([name, { at, needs = [] }]): [string, Task] => [
    rename(name),
    { at, needs: needs.map((group) => group.map(rename)) },
  ]);
  return { ...map, goal: rename(map.goal), tasks: Object.fromEntries(tasks) };
}
