import type { Point } from "../../worlds/map.js";
import type { ShownTask } from "./discovery.js";
import type { Colour, Pen } from "./pen.js";
import type { Replay } from "./replay.js";
import { drawAgent, drawArrow, drawSquare, drawStart, drawTask } from "./symbols.js";
import { LANES, type Slice } from "./timeline.js";
import { labelOf, listTasks, STATE_WORDS } from "./words.js";

export const TASK_LINE = 32;
export const TIMELINE_HEIGHT = 30;
export const KEY_LINE = 24;
const LEAST_ROOM_FOR_NEEDS = 110;

/** Lists tasks down each column in turn: the mark, the state and the name. */
export function drawTaskList(
  pen: Pen,
  [left, top]: Point,
  { width, lines, columns, stateWidth }: Record<"width" | "lines" | "columns" | "stateWidth", number>,
  tasks: ShownTask[],
): void {
  const { shown, rest } = listTasks(tasks, lines * columns);
  const room = width / columns;
  const placeOf = (index: number): Point => [
    left + Math.floor(index / lines) * room,
    top + ((index % lines) + 0.5) * TASK_LINE,
  ];
  shown.forEach((task, index) => {
    const [x, y] = placeOf(index);
    drawTask(pen, [x + 16, y], 22, task);
    pen.text([x + 42, y], STATE_WORDS[task.state], { colour: task.state === "ready" ? "ink" : "faint" });
    const [nameLeft, right] = [x + 42 + stateWidth, x + room - 8];
    const colour = task.state === "unseen" ? "faint" : "ink";
    const needsLeft =
      nameLeft + pen.text([nameLeft, y], labelOf(task), { colour, room: right - nameLeft }) + 14;
    if (right - needsLeft >= LEAST_ROOM_FOR_NEEDS)
      pen.text([needsLeft, y], task.needs, { colour: "faint", room: right - needsLeft });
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
    for (const lane of LANES) {
      const { share, kind } = slice[lane];
      const height = Math.round((TIMELINE_HEIGHT / 2) * (0.3 + 0.7 * share));
      if (kind)
        pen.box([x, top + TIMELINE_HEIGHT / 2 - (lane === "exploration" ? height : 0)], across, height, kind);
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
export function drawKey(pen: Pen, [left, top]: Point, { isVoxel }: Replay): void {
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
    ],
    [
      ["agent", (centre) => drawAgent(pen, centre, 6, isVoxel ? 0 : undefined)],
      ["start", (centre) => drawStart(pen, centre, 7)],
      ["path", ([x, y]) => pen.box([x - 8, y - 2], 16, 4, "path")],
      swatch("wall", "wall"),
      ...(isVoxel ? [] : [swatch("not yet visited", "frontier", "faint")]),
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
