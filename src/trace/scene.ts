import type { Knowledge } from "../worlds/knowledge.js";
import type { Needs, Point } from "../worlds/map.js";
import { FACINGS, summarize, type TaskSummary } from "../worlds/summary.js";

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abcdefghijklmnopqrstuvwxyz"];

export interface SceneTask extends TaskSummary {
  /** Its letter on the map; `*` for the goal. */
  mark: string;
  /** Its needs, less what has been activated. */
  missing: Needs;
}

/** What has been observed, laid out for a person's eyes. */
export interface Scene {
  goal: string;
  position: Point;
  /** In the voxel world only: quarter turns clockwise from +y. */
  heading?: number;
  /** The point of the first cell of the first row. */
  corner: Point;
  /** From the top: `#` a wall, `.` open, `?` open with more to see, a space unknown. They fit what is known. */
  rows: string[];
  tasks: SceneTask[];
}

export function sceneOf(knowledge: Knowledge): Scene {
  const { goal, position, facing, walls, visited, frontier, tasks, activated } = summarize(knowledge);
  const known = [...walls, ...visited, ...frontier];
  const extreme = (pick: (a: number, b: number) => number, axis: 0 | 1): number =>
    known.reduce((found, point) => pick(found, point[axis]), position[axis]);
  const [left, top] = [extreme(Math.min, 0), extreme(Math.max, 1)];
  const [width, height] = [extreme(Math.max, 0) - left + 1, top - extreme(Math.min, 1) + 1];
  const cells = Array.from({ length: height }, () => Array<string>(width).fill(" "));
  for (const [symbol, points] of Object.entries({ "#": walls, ".": visited, "?": frontier })) {
    for (const [x, y] of points) cells[top - y]![x - left] = symbol;
  }
  // A task takes a letter of its name that is still free, so a mark never changes once it is shown.
  const free = new Set(LETTERS);
  const markOf = ({ name }: TaskSummary): string => {
    if (name === goal) return "*";
    const initials = name.toUpperCase().match(/\b\w/g) ?? [];
    const mark = [...initials, ...name.toUpperCase(), ...free].find((letter) => free.has(letter)) ?? "+";
    free.delete(mark);
    return mark;
  };
  const done = new Set(activated);
  const missingOf = ({ state, needs }: TaskSummary): Needs =>
    state === "waiting" ? needs.map((group) => group.filter((name) => !done.has(name))) : [];
  return {
    goal,
    position,
    heading: facing === undefined ? undefined : (FACINGS as readonly string[]).indexOf(facing),
    corner: [left, top],
    rows: cells.map((row) => row.join("")),
    tasks: tasks.map((task) => ({ ...task, mark: markOf(task), missing: missingOf(task) })),
  };
}
