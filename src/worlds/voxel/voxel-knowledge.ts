import { Knowledge, NOWHERE, pointKey, type Topology } from "../knowledge.js";
import type { Point } from "../map.js";
import type { Sighting } from "../task-knowledge.js";
import { AHEAD_X, AHEAD_Y, castRays } from "./sight.js";

export const VOXEL_ACTIONS = ["forward", "turn_left", "turn_right"] as const;
export const FORWARD = 0;
const TURN_LEFT = 1;
const TURN_RIGHT = 2;

const TOPOLOGY: Topology = { placeBits: 2, reverse: [-1, TURN_RIGHT, TURN_LEFT] };

/** A cell that has just come into view. */
export interface SeenCell {
  x: number;
  y: number;
  isOpen: boolean;
  tasks: readonly Sighting[];
}

/**
 * Knowledge in the voxel world. A place is a pose: `cell * 4 + heading`.
 * An agent is never told where it is, so points count from its start, at (0, 0).
 */
export class VoxelKnowledge extends Knowledge {
  private readonly walls = new Map<number, Point>();
  /** For an unknown cell, frontier poses that see it. Only its discovery can take them off the frontier. */
  private readonly watchers = new Map<number, number[]>();

  constructor(goal: string) {
    super(goal, TOPOLOGY);
  }

  get visitedCount(): number {
    return this.cellCount;
  }

  isVisited(): boolean {
    return true;
  }

  isKnownWall(x: number, y: number): boolean {
    return this.walls.has(pointKey(x, y));
  }

  knownWalls(): Point[] {
    return [...this.walls.values()];
  }

  isKnown(x: number, y: number): boolean {
    return this.cellAt(x, y) !== NOWHERE || this.isKnownWall(x, y);
  }

  /** Takes in the new cells of one picture. The first cell ever given must be the agent's own. */
  see(cells: readonly SeenCell[]): void {
    const inDoubt: number[] = [];
    for (const { x, y, isOpen, tasks } of cells) {
      const key = pointKey(x, y);
      inDoubt.push(...(this.watchers.get(key) ?? []));
      this.watchers.delete(key);
      if (!isOpen) {
        this.walls.set(key, [x, y]);
        continue;
      }
      const cell = this.addCell(x, y);
      inDoubt.push(cell * 4, cell * 4 + 1, cell * 4 + 2, cell * 4 + 3);
      for (const task of tasks) this.tasks.discover(task, cell);
    }
    for (const pose of inDoubt) this.reconsider(pose);
  }

  private addCell(x: number, y: number): number {
    const cell = this.numberCell(x, y);
    for (let heading = 0; heading < 4; heading++) {
      const ahead = this.cellAt(x + AHEAD_X[heading]!, y + AHEAD_Y[heading]!);
      const [left, back, right] = [(heading + 3) & 3, (heading + 2) & 3, (heading + 1) & 3];
      this.next.push(ahead === NOWHERE ? NOWHERE : ahead * 4 + heading, cell * 4 + left, cell * 4 + right);
      if (ahead !== NOWHERE) this.next[(ahead * 4 + back) * VOXEL_ACTIONS.length + FORWARD] = cell * 4 + back;
      this.isFrontier.push(1);
    }
    this.frontierCount += 4;
    return cell;
  }

  private reconsider(pose: number): void {
    let unknown: number | undefined;
    castRays(...this.pointOf(pose >> 2), pose & 3, (x, y) => {
      if (unknown !== undefined) return false;
      if (this.cellAt(x, y) !== NOWHERE) return true;
      if (!this.isKnownWall(x, y)) unknown = pointKey(x, y);
      return false;
    });
    if (unknown === undefined) {
      this.isFrontier[pose] = 0;
      this.frontierCount -= 1;
    } else this.watchers.set(unknown, [...(this.watchers.get(unknown) ?? []), pose]);
  }
}
