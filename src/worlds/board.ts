import { byText } from "../common/text.js";
import { FLOOR, type ForageMap, type Point } from "./map.js";
import type { Sighting } from "./task-knowledge.js";

export const NO_SIGHTINGS: readonly Sighting[] = Object.freeze([]);

/** The truth about a checked map, laid out for fast lookup. Only the rules and the reports read it. */
export class Board {
  readonly width: number;
  readonly height: number;
  readonly start: Point;
  readonly goal: string;
  readonly openCells: number;
  readonly taskCount: number;
  private readonly open: Uint8Array;
  private readonly sightings = new Map<number, Sighting[]>();

  constructor({ rows, start, goal, tasks }: Pick<ForageMap, "rows" | "start" | "goal" | "tasks">) {
    this.width = rows[0]!.length;
    this.height = rows.length;
    this.start = start;
    this.goal = goal;
    this.open = new Uint8Array(this.width * this.height);
    let openCells = 0;
    for (let y = 0; y < this.height; y++) {
      const row = rows[this.height - 1 - y]!;
      for (let x = 0; x < this.width; x++) {
        if (row[x] !== FLOOR) continue;
        this.open[y * this.width + x] = 1;
        openCells += 1;
      }
    }
    this.openCells = openCells;

    // In order of name, so that the order in the file tells an agent nothing.
    const sorted = Object.entries(tasks).sort(([a], [b]) => byText(a, b));
    this.taskCount = sorted.length;
    const unlocks = new Map(sorted.map(([name]): [string, string[]] => [name, []]));
    for (const [name, { at, needs = [] }] of sorted) {
      for (const group of needs) {
        for (const parent of group) {
          const children = unlocks.get(parent)!;
          if (children.at(-1) !== name) children.push(name);
        }
      }
      const cell = at[1] * this.width + at[0];
      this.sightings.set(cell, [...this.tasksAt(...at), { name, needs, unlocks: unlocks.get(name)! }]);
    }
  }

  /** Off the map is wall. */
  isOpen(x: number, y: number): boolean {
    return x >= 0 && y >= 0 && x < this.width && y < this.height && this.open[y * this.width + x] === 1;
  }

  /** What an agent learns of the tasks on an open cell. */
  tasksAt(x: number, y: number): readonly Sighting[] {
    return this.sightings.get(y * this.width + x) ?? NO_SIGHTINGS;
  }
}
