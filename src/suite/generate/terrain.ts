import { DX, DY } from "../../worlds/grid/grid-knowledge.js";
import { FLOOR, type Point, WALL } from "../../worlds/map.js";

/** A grid under construction, all wall at first. Cells are numbered `y * width + x`. */
export class Terrain {
  private readonly isOpen: Uint8Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.isOpen = new Uint8Array(width * height);
  }

  cellOf([x, y]: Point): number {
    return y * this.width + x;
  }

  pointOf(cell: number): Point {
    return [cell % this.width, Math.floor(cell / this.width)];
  }

  /** Does nothing off the grid. */
  open(point: Point): void {
    if (this.contains(point)) this.isOpen[this.cellOf(point)] = 1;
  }

  openCells(): number[] {
    return [...this.isOpen.keys()].filter((cell) => this.isOpen[cell]);
  }

  /** The steps from a cell to every other, and -1 for a wall. */
  distancesFrom(origin: number): Int32Array {
    const distances = new Int32Array(this.isOpen.length).fill(-1);
    distances[origin] = 0;
    const queue = [origin];
    for (const cell of queue) {
      const [x, y] = this.pointOf(cell);
      for (let direction = 0; direction < 4; direction++) {
        const point: Point = [x + DX[direction]!, y + DY[direction]!];
        const neighbour = this.cellOf(point);
        if (!this.contains(point) || !this.isOpen[neighbour] || distances[neighbour] !== -1) continue;
        distances[neighbour] = distances[cell]! + 1;
        queue.push(neighbour);
      }
    }
    return distances;
  }

  /** Top to bottom, as a map holds them. */
  rows(): string[] {
    return Array.from({ length: this.height }, (_, y) => {
      const row = this.isOpen.subarray(y * this.width, (y + 1) * this.width);
      return Array.from(row, (isOpen) => (isOpen ? FLOOR : WALL)).join("");
    }).reverse();
  }

  private contains([x, y]: Point): boolean {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }
}
