import { listed } from "../common/text.js";
import type { Game } from "../worlds/game.js";
import type { Knowledge } from "../worlds/knowledge.js";
import type { Needs, Point } from "../worlds/map.js";
import { isFrontierCell, summarizeTask, type TaskSummary } from "../worlds/summary.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
export const GOAL_MARK = "*";

/** What each state of a task is called, and its colour. Most urgent first. */
export const TASK_STATES = {
  ready: { word: "ready", colour: "#f0e442" },
  waiting: { word: "waiting", colour: "#ffffff" },
  active: { word: "done", colour: "#a6dfc8" },
  unseen: { word: "unseen", colour: "#b4bac4" },
};
export type TaskState = keyof typeof TASK_STATES;

/** A frontier cell is open, and has more to show. Only hindsight tells unseen floor from unseen wall. */
const GROUNDS = {
  "#": "wall",
  ".": "floor",
  "?": "frontier",
  " ": "fog",
  ",": "unseenFloor",
  "%": "unseenWall",
} as const;
export type Ground = (typeof GROUNDS)[keyof typeof GROUNDS];

export interface Pose {
  position: Point;
  /** Quarter turns clockwise from +y, in a world that has headings. */
  heading?: number;
}

export interface SceneTask extends Omit<TaskSummary, "state"> {
  state: TaskState;
  /** What stands for it on the map. */
  mark: string;
  /** While it waits: its needs, less what has been activated. */
  missing: Needs;
}

/** An episode at one step, laid out for a person's eyes. */
export interface Scene extends Pose {
  goal: string;
  /** The point of the first cell of the first row. */
  corner: Point;
  /** From the top, a key of `GROUNDS` for each cell. */
  rows: string[];
  /** In order of discovery. */
  tasks: SceneTask[];
  /** In a world with headings, the poses from which something new can be seen. Never shown during play. */
  unexplored?: Required<Pose>[];
}

/** The whole map with nothing of it seen, and where on it the agent's coordinates begin. */
export interface Truth extends Pick<Scene, "corner" | "rows" | "tasks"> {
  origin: Point;
}

/** What has been observed, and nothing else: its rows fit what is known, in the agent's own coordinates. */
export function sceneOf({ world, knowledge, heading }: Pick<Game, "world" | "knowledge" | "heading">): Scene {
  const { tasks, here, topology } = knowledge;
  const found = [...tasks.found.values()].map((task) => summarizeTask(knowledge, task));
  const missingOf = ({ state, needs }: TaskSummary): Needs =>
    state === "waiting" ? needs.map((group) => group.filter((name) => !tasks.active.has(name))) : [];
  return {
    goal: tasks.goal,
    position: knowledge.pointOf(here >> topology.placeBits),
    heading: world.hasHeading ? heading : undefined,
    ...knownGround(knowledge),
    tasks: markTasks(found, tasks.goal).map((task) => ({ ...task, missing: missingOf(task) })),
  };
}

export function unexploredPoses(knowledge: Knowledge): Required<Pose>[] {
  const { placeBits } = knowledge.topology;
  return knowledge.isFrontier.flatMap((isFrontier, place) =>
    isFrontier ? { position: knowledge.pointOf(place >> placeBits), heading: place % 2 ** placeBits } : [],
  );
}

function knownGround(knowledge: Knowledge): Pick<Scene, "corner" | "rows"> {
  const open = Array.from({ length: knowledge.cellCount }, (_, cell) => knowledge.pointOf(cell));
  const known = open.concat(knowledge.knownWalls());
  let [[left, top], [right, bottom]] = [known[0]!, known[0]!];
  for (const point of known) {
    left = Math.min(left, point[0]);
    right = Math.max(right, point[0]);
    bottom = Math.min(bottom, point[1]);
    top = Math.max(top, point[1]);
  }
  const cells = Array.from({ length: top - bottom + 1 }, () => Array<string>(right - left + 1).fill(" "));
  known.forEach((point, cell) => {
    const symbol = cell >= open.length ? "#" : isFrontierCell(knowledge, cell) ? "?" : ".";
    cells[top - point[1]]![point[0] - left] = symbol;
  });
  return { corner: [left, top], rows: cells.map((row) => row.join("")) };
}

/**
 * Letters follow the order of discovery, as in the `map` probe, so they never change and tell nothing.
 * Only their names order the tasks of one cell, so those share the first of their letters.
 */
function markTasks<Task extends Pick<SceneTask, "name" | "at">>(
  tasks: Task[],
  goal: string,
): (Task & { mark: string })[] {
  let first = 0;
  return tasks.map((task, index) => {
    if (String(task.at) !== String(tasks[first]!.at)) first = index;
    const letters = (LETTERS[Math.floor(first / LETTERS.length) - 1] ?? "") + LETTERS[first % LETTERS.length];
    return { ...task, mark: task.name === goal ? GOAL_MARK : letters };
  });
}

/** From a game at its end. Tasks that were never found are marked last, from the top left. */
export function truthOf({ world, board, knowledge }: Game): Truth {
  const tasks = new Map<string, Omit<SceneTask, "mark">>();
  // A border of one cell holds the walls around the map.
  const rows = Array.from({ length: board.height + 2 }, (_, line) =>
    Array.from({ length: board.width + 2 }, (_, column) => {
      const at: Point = [column - 1, board.height - line];
      if (!board.isOpen(...at)) return "%";
      for (const task of board.tasksAt(...at))
        tasks.set(task.name, { ...task, at, state: "unseen", missing: [] });
      return ",";
    }).join(""),
  );
  const ordered = [...new Set([...knowledge.tasks.found.keys(), ...tasks.keys()])].map(
    (name) => tasks.get(name)!,
  );
  return {
    origin: world.originOn(board),
    corner: [-1, board.height],
    rows,
    tasks: markTasks(ordered, board.goal),
  };
}

/** A scene laid over the true map, in the map's coordinates. */
export function addTruth(scene: Scene, { origin: [dx, dy], corner, rows, tasks }: Truth): Scene {
  const [indent, firstLine] = [scene.corner[0] + dx - corner[0], corner[1] - scene.corner[1] - dy];
  const layOver = (row: string, line: number): string =>
    (" ".repeat(indent) + (scene.rows[line - firstLine] ?? ""))
      .padEnd(row.length)
      .replace(/ +/g, (gap, at) => row.slice(at, at + gap.length));
  const moved = ([x, y]: Point): Point => [x + dx, y + dy];
  return {
    ...scene,
    position: moved(scene.position),
    unexplored: scene.unexplored?.map(({ position, heading }) => ({ position: moved(position), heading })),
    corner,
    rows: rows.map(layOver),
    tasks: tasks.map((task, index) => ({ ...(scene.tasks[index] ?? task), at: task.at })),
  };
}

export function groundAt({ rows, corner, heading }: Scene, [x, y]: Point): Ground {
  const ground = GROUNDS[(rows[corner[1] - y]?.[x - corner[0]] ?? " ") as keyof typeof GROUNDS];
  // An agent that looks ahead has seen each open cell that it knows of.
  return ground === "frontier" && heading !== undefined ? "floor" : ground;
}

/** The goal, then what can be done now, what waits and what is done, so that a list may be cut short. */
export function tasksByUrgency({ tasks }: Scene): SceneTask[] {
  const rank = ({ mark, state }: SceneTask): number =>
    mark === GOAL_MARK ? -1 : Object.keys(TASK_STATES).indexOf(state);
  return tasks.toSorted((a, b) => rank(a) - rank(b));
}

/** The task to draw on each cell that has any, by `String(point)`: the most urgent. */
export function tasksOnMap(scene: Scene): Map<string, SceneTask> {
  return new Map(
    tasksByUrgency(scene)
      .toReversed()
      .map((task) => [String(task.at), task]),
  );
}

/** "needs A and B, or C". Empty if nothing is needed. */
export function describeNeeds(needs: Needs, joined = (group: string[]) => listed(group, "and")): string {
  if (needs.length === 0 || needs.some((group) => group.length === 0)) return "";
  // Once part of them is done, one alternative may repeat another, or ask for more than it.
  const covers = (group: string[], other: string[]): boolean => other.every((name) => group.includes(name));
  const least = needs.filter(
    (group, index) =>
      !needs.some((other, at) => covers(group, other) && (at < index || !covers(other, group))),
  );
  return `needs ${least.map(joined).join(", or ")}`;
}

/** "ready", or "waiting: needs Key". */
export function describeTask({ state, missing }: SceneTask): string {
  return [TASK_STATES[state].word, describeNeeds(missing)].filter(Boolean).join(": ");
}
