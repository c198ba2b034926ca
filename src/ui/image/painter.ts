// The parts that the GIF and the SVG are both made of.
import { type Area, holds } from "../../trace/camera.js";
import {
  GOAL_MARK,
  groundAt,
  type Scene,
  type SceneTask,
  TASK_STATES,
  tasksOnMap,
} from "../../trace/scene.js";
import type { ErrorSpot } from "../../trace/trace.js";
import { type Arrow, bearingOf, cellBeside, ERROR_KINDS, SIGN_WORDS } from "../../trace/verdicts.js";
import type { World } from "../../worlds/game.js";
import type { Point } from "../../worlds/map.js";
import { listTasks, type Moment, type Replay, type Slice } from "../replay.js";
import type { Colour, Pen } from "./pen.js";

// In pixels.
export const TASK_LINE = 32;
export const TIMELINE_HEIGHT = 30;
export const KEY_LINE = 24;
const LEAST_ROOM_FOR_NEEDS = 110;
// In cells.
const TASK_SIDE = 0.72;
/** Past arrows stay inside their cell, so that two never meet. */
const ARROWS = { present: { tail: 0.28, length: 0.62 }, past: { tail: 0.14, length: 0.36 } };

/** A part of the map at one moment. A format marks past errors in its own way, between the two layers. */
export class MapPainter {
  constructor(
    private readonly pen: Pen,
    private readonly replay: Replay,
    private readonly moment: Moment,
    private readonly place: { area: Area; corner: Point; cell: number },
  ) {}

  /** The ground, the path so far and the tasks. */
  drawScene(): void {
    const { pen, place } = this;
    const { scene, path, steps } = this.moment;
    this.drawGround();
    for (const { ends, crossedAt } of path) {
      if (!holds(place.area, ends[0]) || !holds(place.area, ends[1])) continue;
      const crossings = crossedAt.filter((step) => step <= steps).length;
      const width = Math.max(1, Math.round(place.cell / 26)) * (crossings + 1);
      const [[x1, y1], [x2, y2]] = [this.centreOf(ends[0]), this.centreOf(ends[1])];
      const corner: Point = [Math.min(x1, x2) - width / 2, Math.min(y1, y2) - width / 2];
      pen.box(corner, Math.abs(x1 - x2) + width, Math.abs(y1 - y2) + width, "path");
    }
    for (const { position, heading } of scene.unexplored ?? []) {
      if (holds(place.area, position))
        drawWedge(
          pen,
          offset(this.centreOf(position), heading, place.cell * 0.36),
          heading,
          place.cell * 0.12,
        );
    }
    const start = this.replay.trace.poseAt(0).position;
    if (holds(place.area, start)) drawStart(pen, this.centreOf(start), place.cell * 0.2);
    for (const task of tasksOnMap(scene).values()) {
      if (holds(place.area, task.at))
        drawTask(pen, this.centreOf(task.at), 2 * Math.round((place.cell * TASK_SIDE) / 2), task);
    }
  }

  /** The present step's arrows, and the agent. */
  drawStep(): void {
    const { scene, arrows } = this.moment;
    const [centre, { cell }] = [this.centreOf(scene.position), this.place];
    this.drawArrows(arrows, ARROWS.present);
    // It steps aside to leave a task's mark readable.
    const [aside, radius] = tasksOnMap(scene).has(String(scene.position)) ? [0.3, 0.17] : [0, 0.22];
    drawAgent(
      this.pen,
      offset(centre, 0, -cell * aside, cell * aside),
      Math.max(5, cell * radius),
      scene.heading,
    );
  }

  drawArrows(arrows: Arrow[], { tail, length } = ARROWS.past): void {
    const { cell } = this.place;
    for (const { from, bearing, kind, colour = "ink" } of arrows) {
      const start = offset(this.centreOf(from.position), bearing, cell * tail);
      drawArrow(this.pen, start, bearing, cell * length, colour, kind === "wayOut");
    }
  }

  /** Where to mark an error: to the right of its move, so that the way there and the way back differ. */
  spotOf({ from, action }: Pick<ErrorSpot, "from" | "action">): Point {
    const [centre, { cell }] = [this.centreOf(from.position), this.place];
    if (action === null) return offset(centre, 0, cell * 0.3, -cell * 0.3);
    return offset(centre, bearingOf(this.replay.trace.world, action, from), cell * 0.33, cell * 0.33);
  }

  private centreOf([x, y]: Point): Point {
    const { area, corner, cell } = this.place;
    return [corner[0] + (x - area.left + 0.5) * cell, corner[1] + (area.top - y + 0.5) * cell];
  }

  private drawGround(): void {
    const { area, corner, cell } = this.place;
    const { pen } = this;
    const groundOf = (column: number, row: number): Colour =>
      groundAt(this.moment.scene, [area.left + column, area.top - row]);
    const [left, top] = corner;
    pen.box([left - 3, top - 3], area.columns * cell + 6, area.rows * cell + 6, "wall");
    for (let row = 0; row < area.rows; row++) {
      for (let first = 0, next = 1; first < area.columns; first = next++) {
        const ground = groundOf(first, row);
        while (next < area.columns && groundOf(next, row) === ground) next += 1;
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

/** Lists tasks down each column in turn: the mark, the state and the name. */
export function drawTaskList(
  pen: Pen,
  [left, top]: Point,
  { width, lines, columns, stateWidth }: Record<"width" | "lines" | "columns" | "stateWidth", number>,
  scene: Scene,
): void {
  const { shown, rest } = listTasks(scene, lines * columns);
  const room = width / columns;
  const placeOf = (index: number): Point => [
    left + Math.floor(index / lines) * room,
    top + ((index % lines) + 0.5) * TASK_LINE,
  ];
  shown.forEach(({ task, label, needs }, index) => {
    const [x, y] = placeOf(index);
    drawTask(pen, [x + 16, y], 22, task);
    pen.text([x + 42, y], TASK_STATES[task.state].word, { colour: task.state === "ready" ? "ink" : "faint" });
    const [nameLeft, right] = [x + 42 + stateWidth, x + room - 8];
    const colour = task.state === "unseen" ? "faint" : "ink";
    const needsLeft = nameLeft + pen.text([nameLeft, y], label, { colour, room: right - nameLeft }) + 14;
    if (right - needsLeft >= LEAST_ROOM_FOR_NEEDS)
      pen.text([needsLeft, y], needs, { colour: "faint", room: right - needsLeft });
  });
  const [x, y] = placeOf(shown.length);
  pen.text([x + 42, y], rest, { colour: "faint" });
}

/** Exploration errors rise from the middle, and exploitation errors hang from it. */
export function drawTimeline(
  pen: Pen,
  [left, top]: Point,
  width: number,
  slices: readonly Slice[],
  current: number | undefined,
): void {
  const edge = (index: number): number => left + Math.round((index * width) / slices.length);
  const gap = width / slices.length >= 6 ? 1 : 0;
  if (gap === 0 || slices.length === 0) pen.box([left, top], width, TIMELINE_HEIGHT, "rule");
  slices.forEach((slice, index) => {
    const [x, across] = [edge(index), edge(index + 1) - edge(index) - gap];
    if (gap > 0) pen.box([x, top], across, TIMELINE_HEIGHT, "rule");
    for (const lane of ERROR_KINDS) {
      const { share, charge } = slice[lane];
      const height = Math.round((TIMELINE_HEIGHT / 2) * (0.3 + 0.7 * share));
      if (charge)
        pen.box(
          [x, top + TIMELINE_HEIGHT / 2 - (lane === "exploration" ? height : 0)],
          across,
          height,
          charge,
        );
    }
  });
  if (current === undefined) return;
  const x = (edge(current) + edge(current + 1) - gap) / 2;
  pen.polygon(
    [
      [x - 6, top - 9],
      [x + 6, top - 9],
      [x, top],
    ],
    "ink",
  );
  pen.box([x - 1, top - 2], 2, TIMELINE_HEIGHT + 4, "ink");
}

/** What the colours and signs mean, in two lines. */
export function drawKey(pen: Pen, [left, top]: Point, { hasHeading }: World): void {
  type Entry = [label: string, draw: (centre: Point) => void];
  const swatch = (label: string, colour: Colour, edge = colour): Entry => [
    label,
    (centre) => {
      drawSquare(pen, centre, 14, edge);
      drawSquare(pen, centre, 12, colour);
    },
  ];
  const lines: Entry[][] = [
    [
      swatch("exploration error", "exploration"),
      swatch("exploitation error", "exploitation"),
      swatch("both", "both"),
      ["acceptable move", ([x, y]) => drawArrow(pen, [x - 9, y], 1, 18, "acceptable")],
      [SIGN_WORDS.wayOut, ([x, y]) => drawArrow(pen, [x - 7, y], 1, 13, "acceptable", true)],
    ],
    [
      ["agent", (centre) => drawAgent(pen, centre, 6, hasHeading ? 0 : undefined)],
      ["start", (centre) => drawStart(pen, centre, 7)],
      ["path", ([x, y]) => pen.box([x - 8, y - 2], 16, 4, "path")],
      swatch("wall", "wall"),
      hasHeading
        ? [SIGN_WORDS.unexplored, ([x, y]) => drawWedge(pen, [x, y + 3], 0, 7)]
        : swatch("not yet visited", "frontier", "faint"),
      swatch("unseen", "unseenFloor"),
    ],
  ];
  lines.forEach((entries, line) => {
    const y = top + (line + 0.5) * KEY_LINE;
    let x = left;
    for (const [label, draw] of entries) {
      draw([x + 8, y]);
      x += 42 + pen.text([x + 22, y], label, { colour: "faint" });
    }
  });
}

/** The point so far ahead of another on a bearing, and so far to its right. */
function offset([x, y]: Point, bearing: number, ahead: number, right = 0): Point {
  const [dx, up] = cellBeside([0, 0], bearing);
  return [x + dx * ahead + up * right, y - up * ahead + dx * right];
}

function drawSquare(pen: Pen, [x, y]: Point, side: number, colour: Colour): void {
  pen.box([x - side / 2, y - side / 2], side, side, colour);
}

/** A square with the task's mark in it. The goal's has a second frame. */
function drawTask(pen: Pen, centre: Point, side: number, { mark, state }: SceneTask): void {
  const edge = state === "ready" || state === "waiting" ? "ink" : "faint";
  const line = side < 20 ? 2 : 4;
  if (mark === GOAL_MARK) {
    drawSquare(pen, centre, side + 2 * line, edge);
    drawSquare(pen, centre, side + line, "floor");
  }
  drawSquare(pen, centre, side, edge);
  drawSquare(pen, centre, side - line, state);
  const size = Math.min(20, side * (mark.length > 1 ? 0.56 : 0.68));
  pen.text(centre, mark, { colour: state === "unseen" ? "wall" : "ink", size, bold: true, centred: true });
}

/** A dot, or a triangle that points where the agent faces. */
function drawAgent(pen: Pen, centre: Point, radius: number, heading?: number): void {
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

/** At the side of a cell, it points the way in which something new can be seen from there. */
function drawWedge(pen: Pen, base: Point, bearing: number, size: number): void {
  pen.polygon(
    [offset(base, bearing, size), offset(base, bearing, 0, size), offset(base, bearing, 0, -size)],
    "unexplored",
  );
}

/** An arrow with a pale edge, which shows it on a wall too. A hollow one has room for another inside. */
function drawArrow(
  pen: Pen,
  tail: Point,
  bearing: number,
  length: number,
  colour: Colour,
  isHollow = false,
): void {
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
  if (isHollow) draw(1 + Math.max(1.5, length * 0.06), colour);
  draw(1, "floor");
  if (!isHollow) draw(0, colour);
}

function drawStart(pen: Pen, centre: Point, radius: number): void {
  pen.disc(centre, radius, "faint");
  pen.disc(centre, radius * 0.6, "floor");
}
