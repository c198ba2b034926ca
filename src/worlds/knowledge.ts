import type { Point } from "./map.js";
import { TaskKnowledge } from "./task-knowledge.js";

/** In `next`, an action that leads to no known place. */
export const NOWHERE = -1;

/** How a world's places and actions fit together.  */
export interface Topology {
  /** A cell has 2 ** placeBits places, numbered together: `place >> placeBits` is the cell. */
  placeBits: number;
  /** For each action, the one that undoes it, or -1. */
  reverse: readonly number[];
}

/** One number for a pair of coordinates, each from -512 to 511. */
export function pointKey(x: number, y: number): number {
  return (x + 512) * 1024 + y + 512;
}

/**
 * What an agent knows, built from its observations alone: a graph of places, and the tasks found.
 * Cells are numbered as they become known, so nothing here depends on the size of the map.
 */
export abstract class Knowledge {
  readonly tasks: TaskKnowledge;
  /** `next[place * actionCount + action]` is where an action leads. */
  readonly next: number[] = [];
  /** For each place, 1 while going there would show something new. */
  readonly isFrontier: number[] = [];
  frontierCount = 0;
  /** The agent's place. */
  here = 0;
  protected readonly xs: number[] = [];
  protected readonly ys: number[] = [];
  private readonly cells = new Map<number, number>();

  constructor(
    goal: string,
    readonly topology: Topology,
  ) {
    this.tasks = new TaskKnowledge(goal);
  }

  /** How many open cells are known. */
  get cellCount(): number {
    return this.xs.length;
  }

  /** The score's `visited_cells`. */
  abstract get visitedCount(): number;

  /** Whether the agent has stood on a known open cell, or in the voxel world has seen it. */
  abstract isVisited(cell: number): boolean;

  abstract isKnownWall(x: number, y: number): boolean;

  abstract knownWalls(): Point[];

  /** The number of the known open cell at a point, or `NOWHERE`. */
  cellAt(x: number, y: number): number {
    return this.cells.get(pointKey(x, y)) ?? NOWHERE;
  }

  pointOf(cell: number): Point {
    return [this.xs[cell]!, this.ys[cell]!];
  }

  protected numberCell(x: number, y: number): number {
    this.cells.set(pointKey(x, y), this.xs.length);
    this.ys.push(y);
    return this.xs.push(x) - 1;
  }
}
