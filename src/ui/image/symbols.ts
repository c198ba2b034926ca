import type { Point } from "../../worlds/map.js";
import { AHEAD_X, AHEAD_Y } from "../../worlds/voxel/sight.js";
import type { ShownTask, TaskState } from "./discovery.js";
import type { Colour, Pen } from "./pen.js";

const TASK_LOOKS: Record<TaskState, { edge: Colour; face: Colour; letter: Colour }> = {
  unseen: { edge: "faint", face: "unseenFloor", letter: "wall" },
  waiting: { edge: "ink", face: "floor", letter: "ink" },
  ready: { edge: "ink", face: "ready", letter: "ink" },
  active: { edge: "faint", face: "done", letter: "ink" },
};

/** The point so far ahead of another on a bearing, and so far to its right. */
export function offset([x, y]: Point, bearing: number, ahead: number, right = 0): Point {
  const [dx, dy] = [AHEAD_X[bearing]!, -AHEAD_Y[bearing]!];
  return [x + dx * ahead - dy * right, y + dy * ahead + dx * right];
}

export function drawSquare(pen: Pen, [x, y]: Point, side: number, colour: Colour): void {
  pen.box([x - side / 2, y - side / 2], side, side, colour);
}

/** A square with the task's mark in it. The goal's has a second frame. */
export function drawTask(pen: Pen, centre: Point, side: number, { mark, state, isGoal }: ShownTask): void {
  const { edge, face, letter } = TASK_LOOKS[state];
  const line = side < 20 ? 2 : 4;
  if (isGoal) {
    drawSquare(pen, centre, side + 2 * line, edge);
    drawSquare(pen, centre, side + line, "floor");
  }
  drawSquare(pen, centre, side, edge);
  drawSquare(pen, centre, side - line, face);
  const size = Math.min(20, side * (mark.length > 1 ? 0.56 : 0.68));
  pen.text(centre, mark, { colour: letter, size, bold: true, centred: true });
}

/** A dot, or in the voxel world a triangle that points where the agent faces. */
export function drawAgent(pen: Pen, centre: Point, radius: number, heading?: number): void {
  const draw = (size: number, colour: Colour): void => {
    if (heading === undefined) pen.disc(centre, size, colour);
    else {
      const corners: Point[] = [
        [1.5, 0],
        [-0.9, 1.15],
        [-0.9, -1.15],
      ];
      pen.polygon(
        corners.map(([ahead, right]) => offset(centre, heading, ahead * size, right * size)),
        colour,
      );
    }
  };
  draw(radius + 2, "floor");
  draw(radius, "ink");
}

/** An arrow with a pale edge, which shows it on a wall too. */
export function drawArrow(pen: Pen, tail: Point, bearing: number, length: number, colour: Colour): void {
  const draw = (edge: number, fill: Colour): void => {
    const [shaft, head, neck] = [
      Math.max(1, length * 0.09) + edge,
      length * 0.3 + 2 * edge,
      length * 0.55 - edge,
    ];
    const side: Point[] = [
      [-edge, shaft],
      [neck, shaft],
      [neck, head],
    ];
    const outline: Point[] = [
      ...side,
      [length + 1.5 * edge, 0],
      ...side.toReversed().map(([ahead, right]): Point => [ahead, -right]),
    ];
    pen.polygon(
      outline.map(([ahead, right]) => offset(tail, bearing, ahead, right)),
      fill,
    );
  };
  draw(1, "floor");
  draw(0, colour);
}

export function drawStart(pen: Pen, centre: Point, radius: number): void {
  pen.disc(centre, radius, "faint");
  pen.disc(centre, radius * 0.6, "floor");
}
