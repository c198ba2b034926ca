import { byText } from "../../common/text.js";
import type { Game } from "../../worlds/game.js";
import { type ForageMap, isOpenAt, type Point } from "../../worlds/map.js";
import type { KnownTask } from "../../worlds/task-knowledge.js";
import { AHEAD_X, AHEAD_Y, castRays } from "../../worlds/voxel/sight.js";

const NEVER = 2 ** 31 - 1;
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LONGEST_NEEDS = 80;
const LATEST_FIRST = ["active", "ready", "waiting"] as const;

/** A frontier cell is known to be open, and has not been stood on. */
export type Ground = "floor" | "wall" | "frontier" | "unseenFloor" | "unseenWall";
export type TaskState = KnownTask["state"] | "unseen";

interface MarkedTask {
  name: string;
  /** One or two letters that stand for it on the map. */
  mark: string;
  at: Point;
  isGoal: boolean;
  /** In marks: "needs A+B or C". Empty if it needs nothing. */
  needs: string;
}

export interface ShownTask extends MarkedTask {
  state: TaskState;
}

/** After how many steps the agent came to know each cell and each task. */
export class Discovery {
  readonly width: number;
  readonly height: number;
  private readonly knownAfter: Int32Array;
  private readonly exploredAfter: Int32Array;
  private readonly statesAfter = new Map<string, Partial<Record<TaskState, number>>>();
  private tasks: MarkedTask[] | undefined;

  constructor(
    private readonly map: ForageMap,
    game: Game,
  ) {
    this.width = game.board.width;
    this.height = game.board.height;
    this.knownAfter = new Int32Array(this.width * this.height).fill(NEVER);
    this.exploredAfter = this.knownAfter.slice();
    this.takeIn(game);
  }

  /** Notes what shows from where the agent now stands. */
  takeIn({ world, board, knowledge, x, y, heading, steps }: Game): void {
    const note = (times: Int32Array, column: number, row: number): void => {
      if (column < 0 || row < 0 || column >= this.width || row >= this.height) return;
      const cell = row * this.width + column;
      times[cell] = Math.min(times[cell]!, steps);
    };
    note(this.exploredAfter, x, y);
    if (world.name === "voxel") {
      castRays(x, y, heading, (column, row) => {
        note(this.exploredAfter, column, row);
        return board.isOpen(column, row);
      });
    } else for (let way = 0; way < 4; way++) note(this.knownAfter, x + AHEAD_X[way]!, y + AHEAD_Y[way]!);

    for (const { name, state } of knowledge.tasks.found.values()) {
      if (!this.statesAfter.has(name)) this.statesAfter.set(name, {});
      this.statesAfter.get(name)![state] ??= steps;
    }
  }

  groundAt(x: number, y: number, steps: number): Ground {
    const cell = y * this.width + x;
    const isOpen = isOpenAt(this.map.rows, x, y);
    if (this.exploredAfter[cell]! <= steps) return isOpen ? "floor" : "wall";
    if (this.knownAfter[cell]! <= steps) return isOpen ? "frontier" : "wall";
    return isOpen ? "unseenFloor" : "unseenWall";
  }

  /** Every task, in the order in which they were found. Call it only once the whole episode is taken in. */
  tasksAfter(steps: number): ShownTask[] {
    this.tasks ??= markTasks(this.map, this.statesAfter.keys());
    return this.tasks.map((task) => {
      const times = this.statesAfter.get(task.name);
      return { ...task, state: LATEST_FIRST.find((state) => (times?.[state] ?? NEVER) <= steps) ?? "unseen" };
    });
  }
}

function markTasks({ tasks, goal }: ForageMap, found: Iterable<string>): MarkedTask[] {
  const names = [...new Set([...found, ...Object.keys(tasks).sort(byText)])];
  const areOwnMarks = names.every((name) => /^[A-Za-z0-9]$/.test(name));
  const lettersOf = (index: number): string =>
    (LETTERS[Math.floor(index / 26) - 1] ?? "") + LETTERS[index % 26];
  const marks = new Map(names.map((name, index) => [name, areOwnMarks ? name : lettersOf(index)]));
  return names.map((name) => {
    const { at, needs = [] } = tasks[name]!;
    const groups = needs.map((group) => group.map((parent) => marks.get(parent)).join("+"));
    return { name, mark: marks.get(name)!, at, isGoal: name === goal, needs: describeNeeds(groups) };
  });
}

function describeNeeds(groups: string[]): string {
  if (groups.length === 0 || groups.includes("")) return "";
  const text = `needs ${groups.join(" or ")}`;
  return text.length > LONGEST_NEEDS ? `${text.slice(0, LONGEST_NEEDS)}...` : text;
}
