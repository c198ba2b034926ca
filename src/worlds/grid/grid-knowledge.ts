import { Knowledge, NOWHERE, pointKey, type Topology } from "../knowledge.js";
import type { Point } from "../map.js";
import type { Sighting } from "../task-knowledge.js";

export const DIRECTIONS = ["up", "down", "left", "right"] as const;
export const DX: readonly number[] = [0, 0, -1, 1];
export const DY: readonly number[] = [1, -1, 0, 0];

const TOPOLOGY: Topology = { placeBits: 0, reverse: [1, 0, 3, 2] };

/** Knowledge on the grid. A place is a cell: one that was visited, or a frontier cell beside one. */
export class GridKnowledge extends Knowledge {
  constructor(goal: string) {
    super(goal, TOPOLOGY);
  }

  get visitedCount(): number {
    return this.cellCount - this.frontierCount;
  }

  isVisited(cell: number): boolean {
    return this.isFrontier[cell] === 0;
  }

  /** Takes in a cell that the agent stands on. `legalMoves` has a bit for each open direction. */
  visit(x: number, y: number, legalMoves: number, discovered: readonly Sighting[]): void {
    const known = this.cellAt(x, y);
    const cell = known === NOWHERE ? this.addFrontier(x, y) : known;
    this.here = cell;
    this.frontierCount -= this.isFrontier[cell]!;
    this.isFrontier[cell] = 0;
    for (let direction = 0; direction < 4; direction++) {
      if (legalMoves & (1 << direction) && this.next[cell * 4 + direction] === NOWHERE) {
        this.addFrontier(x + DX[direction]!, y + DY[direction]!);
      }
    }
    for (let index = 0; index < discovered.length; index++) this.tasks.discover(discovered[index]!, cell);
  }

  isKnownWall(x: number, y: number): boolean {
    if (this.cellAt(x, y) !== NOWHERE) return false;
    return DX.some((dx, direction) => this.isVisited(this.cellAt(x + dx, y + DY[direction]!)));
  }

  knownWalls(): Point[] {
    const walls = new Map<number, Point>();
    this.next.forEach((neighbour, slot) => {
      const [cell, direction] = [slot >> 2, slot & 3];
      if (neighbour !== NOWHERE || !this.isVisited(cell)) return;
      const wall: Point = [this.xs[cell]! + DX[direction]!, this.ys[cell]! + DY[direction]!];
      walls.set(pointKey(...wall), wall);
    });
    return [...walls.values()];
  }

  // Any two known open cells that touch are joined, even two that were never visited.
  private addFrontier(x: number, y: number): number {
    const cell = this.numberCell(x, y);
    this.isFrontier.push(1);
    this.frontierCount += 1;
    for (let direction = 0; direction < 4; direction++) {
      const neighbour = this.cellAt(x + DX[direction]!, y + DY[direction]!);
      this.next.push(neighbour);
      if (neighbour !== NOWHERE) this.next[neighbour * 4 + (direction ^ 1)] = cell;
    }
    return cell;
  }
}
