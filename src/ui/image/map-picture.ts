import type { Point } from "../../worlds/map.js";
import { type Area, holds } from "./area.js";
import type { Colour, Pen } from "./pen.js";
import { bearingOf, type Replay, type Step, stepsBefore } from "./replay.js";
import { drawAgent, drawArrow, drawStart, drawTask, offset } from "./symbols.js";

// Lengths are in cells.
const TASK_SIDE = 0.72;
/** Past arrows stay inside their cell, so that two never meet. */
const ARROWS = { present: { tail: 0.28, length: 0.62 }, past: { tail: 0.14, length: 0.36 } };

/** A part of the map at one moment. Its layers are drawn apart, so that a format can put its own between. */
export class MapPicture {
  constructor(
    private readonly pen: Pen,
    private readonly replay: Replay,
    private readonly moment: number,
    private readonly place: { area: Area; corner: Point; cell: number },
  ) {}

  /** The ground, the path so far and the tasks. */
  drawScene(): void {
    const { pen, replay, place } = this;
    const steps = stepsBefore(this.moment);
    this.drawGround(steps);
    for (const { ends, crossedAt } of replay.path) {
      if (crossedAt[0]! > steps || !ends.every((end) => holds(place.area, end))) continue;
      const crossings = crossedAt.filter((step) => step <= steps).length;
      const width = Math.max(1, Math.round(place.cell / 26)) * (crossings + 1);
      const [[x1, y1], [x2, y2]] = [this.centreOf(ends[0]), this.centreOf(ends[1])];
      const corner: Point = [Math.min(x1, x2) - width / 2, Math.min(y1, y2) - width / 2];
      pen.box(corner, Math.abs(x1 - x2) + width, Math.abs(y1 - y2) + width, "path");
    }
    const { start } = replay.play.board;
    if (holds(place.area, start)) drawStart(pen, this.centreOf(start), place.cell * 0.2);
    // Of the tasks on one cell, the goal is the one to be seen.
    const tasks = replay.discovery.tasksAfter(steps).sort((a, b) => Number(a.isGoal) - Number(b.isGoal));
    for (const task of tasks.filter(({ at }) => holds(place.area, at))) {
      drawTask(pen, this.centreOf(task.at), 2 * Math.round((place.cell * TASK_SIDE) / 2), task);
    }
  }

  /** The move that was made, and at an error those that were acceptable. */
  drawMoves({ from, action, kind, acceptable }: Step, time: keyof typeof ARROWS): void {
    const { tail, length } = ARROWS[time];
    const { cell } = this.place;
    const draw = (word: string, colour: Colour): void => {
      const bearing = bearingOf(word, from);
      drawArrow(
        this.pen,
        offset(this.centreOf(from.at), bearing, cell * tail),
        bearing,
        cell * length,
        colour,
      );
    };
    if (kind) for (const word of acceptable) draw(word, "acceptable");
    if (action !== null) draw(action, kind ?? "ink");
  }

  drawAgent(): void {
    const { at, heading } = this.replay.poseAt(this.moment);
    const isOnTask = this.replay.play.board.tasksAt(...at).length > 0;
    const { cell } = this.place;
    // It steps aside to leave the task's mark readable.
    const centre = isOnTask ? offset(this.centreOf(at), 0, -cell * 0.3, cell * 0.3) : this.centreOf(at);
    drawAgent(
      this.pen,
      centre,
      Math.max(5, cell * (isOnTask ? 0.17 : 0.22)),
      this.replay.isVoxel ? heading : undefined,
    );
  }

  /** Where to mark an error: to the right of its move, so that the way there and the way back differ. */
  spotOf({ from, action }: Step): Point | undefined {
    if (!holds(this.place.area, from.at)) return undefined;
    const { cell } = this.place;
    if (action === null) return offset(this.centreOf(from.at), 0, cell * 0.3, -cell * 0.3);
    return offset(this.centreOf(from.at), bearingOf(action, from), cell * 0.33, cell * 0.33);
  }

  private centreOf([x, y]: Point): Point {
    const { area, corner, cell } = this.place;
    return [corner[0] + (x - area.left + 0.5) * cell, corner[1] + (area.bottom + area.rows - y - 0.5) * cell];
  }

  private drawGround(steps: number): void {
    const { area, corner, cell } = this.place;
    const { pen } = this;
    const groundAt = (column: number, row: number): Colour =>
      this.replay.discovery.groundAt(area.left + column, area.bottom + area.rows - 1 - row, steps);
    const [left, top] = corner;
    pen.box([left - 3, top - 3], area.columns * cell + 6, area.rows * cell + 6, "wall");
    for (let row = 0; row < area.rows; row++) {
      for (let first = 0, next = 1; first < area.columns; first = next++) {
        const ground = groundAt(first, row);
        while (next < area.columns && groundAt(next, row) === ground) next += 1;
        const [x, y, width] = [left + first * cell, top + row * cell, (next - first) * cell];
        if (ground !== "wall") pen.box([x, y], width, cell, ground);
        if (ground !== "floor") continue;
        // Lines between the cells that were seen let the eye count steps.
        pen.box([x, y], width, 1, "rule");
        for (let column = first + 1; column < next; column++)
          pen.box([left + column * cell, y], 1, cell, "rule");
      }
    }
  }
}
