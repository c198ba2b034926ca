// The parts that the terminal's game and its replay are both made of.
import wrapAnsi from "wrap-ansi";
import { groupBy } from "../../common/group-by.js";
import type { Area } from "../../trace/camera.js";
import {
  type Ground,
  groundAt,
  type SceneTask,
  TASK_STATES,
  type TaskState,
  tasksOnMap,
} from "../../trace/scene.js";
import { type Arrow, cellBeside, VERDICT_COLOURS } from "../../trace/verdicts.js";
import type { Frame } from "../../worlds/game.js";
import type { Point } from "../../worlds/map.js";
import type { Layers } from "../replay.js";

const indexOf = (hex: string): number => nearestOf256([...Buffer.from(hex.slice(1), "hex")]);

/** Each has its parameters for 16 colours, and for 256 if those differ. */
const STYLES = {
  exploration: ["1;94", `1;38;5;${indexOf(VERDICT_COLOURS.exploration)}`],
  exploitation: ["1;91", `1;38;5;${indexOf(VERDICT_COLOURS.exploitation)}`],
  both: ["1;95", `1;38;5;${indexOf(VERDICT_COLOURS.both)}`],
  acceptable: ["1;96", `1;38;5;${indexOf(VERDICT_COLOURS.acceptable)}`],
  ready: ["30;103", `30;48;5;${indexOf(TASK_STATES.ready.colour)}`],
  waiting: ["30;107", `30;48;5;${indexOf(TASK_STATES.waiting.colour)}`],
  active: ["30;102", `30;48;5;${indexOf(TASK_STATES.active.colour)}`],
  unseen: ["2"],
  agent: ["1;97;44"],
  good: ["1;32"],
  bad: ["1;31"],
  bold: ["1"],
  dim: ["2"],
};
type Style = keyof typeof STYLES | undefined;
export type Paint = (style: Style, text: string) => string;
type Cell = [style: Style, text: string];

// Everything has a sign as well as a colour, for terminals and eyes without it.
const GROUNDS: Record<Ground, Cell> = {
  floor: [undefined, "   "],
  wall: [undefined, "███"],
  frontier: [undefined, " ? "],
  fog: ["dim", "░░░"],
  unseenFloor: ["dim", "░░░"],
  unseenWall: ["dim", "▒▒▒"],
};
const TASK_SIGNS: Record<TaskState, string> = { unseen: "░", waiting: " ", ready: "!", active: "✓" };
/** By a bit for each bearing on which the path leaves a cell. */
const JOINTS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼";
const ARROWS = { acceptable: "↑→↓←", wayOut: "⇑⇒⇓⇐", made: "××××" };

export function arrowSign({ kind, bearing }: Arrow): string {
  return ARROWS[kind][bearing]!;
}

/** `depth` is in bits of colour, and 1 for none. */
export function painter(depth: number): Paint {
  return (style, text) =>
    depth === 1 || !style ? text : `\x1b[${STYLES[style].at(depth >= 8 ? -1 : 0)}m${text}\x1b[0m`;
}

/** Of the cube whose levels are 0, 95, 135, 175, 215 and 255. It leans to the brighter, which reads on black. */
function nearestOf256(rgb: number[]): number {
  const levels = rgb.map((value) => (value < 48 ? 0 : Math.max(1, Math.round((value - 52) / 40))));
  return 16 + levels.reduce((index, level) => index * 6 + level);
}

export function wrap(text: string, width: number): string[] {
  return wrapAnsi(text, width, { hard: true }).split("\n");
}

/** A task's mark and the sign of its state, three characters wide. */
export function taskCell({ mark, state }: SceneTask): Cell {
  return [state, mark.padStart(2, state === "unseen" ? "░" : " ") + TASK_SIGNS[state]];
}

interface Marked extends Layers {
  pathStyle?: Style;
  /** A task to point out. */
  found?: SceneTask;
}

/** A part of the map. A cell is three characters wide, or two where room is short. */
export function drawMap(layers: Marked, area: Area, cellWidth: 2 | 3, paint: Paint): string[] {
  const signs = signsOf(layers, cellWidth);
  return Array.from({ length: area.rows }, (_, row) =>
    Array.from({ length: area.columns }, (_, column) => {
      const point: Point = [area.left + column, area.top - row];
      const [style, text] = signs.get(String(point)) ?? GROUNDS[groundAt(layers.scene, point)];
      return paint(style, text.startsWith(" ") ? text.slice(-cellWidth) : text.slice(0, cellWidth));
    }).join(""),
  );
}

/** What is drawn over the ground, by cell. */
function signsOf(
  { scene, arrows, path = [], errors = [], pathStyle = "dim", found }: Marked,
  cellWidth: number,
): Map<string, Cell> {
  const signs = new Map<string, Cell>();
  const joints = new Map<string, number>();
  const join = ([x, y]: Point, [toX, toY]: Point): void => {
    const bearing = x === toX ? 1 + y - toY : 2 + x - toX;
    const ways = (joints.get(`${x},${y}`) ?? 0) | (1 << bearing);
    joints.set(`${x},${y}`, ways);
    signs.set(`${x},${y}`, [
      pathStyle,
      `${ways & 8 && cellWidth > 2 ? "─" : " "}${JOINTS[ways]}${ways & 2 ? "─" : " "}`,
    ]);
  };
  for (const { ends } of path) {
    join(ends[0], ends[1]);
    join(ends[1], ends[0]);
  }
  for (const { position } of scene.unexplored ?? []) signs.set(String(position), GROUNDS.frontier);
  for (const { from, charge } of errors) signs.set(String(from.position), [charge, " • "]);
  const tasks = tasksOnMap(scene);
  for (const [cell, task] of tasks) signs.set(cell, taskCell(task));
  const put = (point: Point, style: Style, sign: string): void => {
    const mark = tasks.get(String(point))?.mark;
    signs.set(String(point), [
      style,
      mark && mark.length < cellWidth ? mark.padStart(2) + sign : ` ${sign}`.padEnd(3),
    ]);
  };
  if (found) put(found.at, "agent", "<");
  // The way out may be the very move that was made.
  const coloured = arrows.filter(({ colour }) => colour);
  for (const alike of groupBy(coloured, ({ bearing }) => bearing)) {
    const { from, bearing, colour } = alike.at(-1)!;
    put(cellBeside(from.position, bearing), colour, alike.map(arrowSign).join(""));
  }
  put(scene.position, "agent", scene.heading === undefined ? "@" : "▲►▼◄"[scene.heading]!);
  return signs;
}

/** A first-person frame, two pixels to a character, in 256 colours or more. */
export function drawFrame(
  { width, height, pixels, palette }: Frame,
  [columns, rows]: Point,
  depth: number,
): string[] {
  const colourAt = (column: number, half: number): string => {
    const x = Math.floor(((column + 0.5) * width) / columns);
    const y = Math.floor(((half + 0.5) * height) / (2 * rows));
    const first = 3 * pixels[y * width + x]!;
    const rgb = [...palette.subarray(first, first + 3)];
    return depth > 8 ? `2;${rgb.join(";")}` : `5;${nearestOf256(rgb)}`;
  };
  return Array.from({ length: rows }, (_, row) => {
    const line = Array.from(
      { length: columns },
      (_, x) => `\x1b[38;${colourAt(x, 2 * row)};48;${colourAt(x, 2 * row + 1)}m▀`,
    );
    return `${line.join("")}\x1b[0m`;
  });
}
