import { styleText } from "node:util";
import { type Arrow, arrowOf, cellBeside } from "../../trace/display.js";
import type { Mistake } from "../../trace/review.js";
import type { Scene, SceneTask } from "../../trace/scene.js";
import type { Frame } from "../../worlds/game.js";
import type { Point } from "../../worlds/map.js";

type Style = Parameters<typeof styleText>[0];
export type Paint = (style: Style, text: string) => string;

export const CELL_WIDTH = 2;
const ARROWS: Record<Arrow, string> = { up: "^", right: ">", down: "v", left: "<" };
const GROUND: Record<string, [Style, string]> = {
  " ": ["gray", "░░"],
  "#": ["reset", "██"],
  ".": ["reset", "  "],
  "?": ["cyan", "? "],
};
// Each state has a sign as well as a colour, for terminals and eyes without it.
const STATES: Record<SceneTask["state"], [Style, string]> = {
  waiting: [["yellow", "bold"], " "],
  ready: [["green", "bold"], "!"],
  active: ["dim", "✓"],
};

export function painter(depth: number): Paint {
  return (style, text) => (depth === 1 || style === "reset" ? text : styleText(style, text));
}

export function drawMark({ mark, state }: SceneTask, paint: Paint): string {
  const [style, sign] = STATES[state];
  return paint(style, mark + sign);
}

/** A window on the known map. With a mistake, it marks the step made and the better ones. */
export function drawMap(
  scene: Scene,
  [left, top]: Point,
  [width, height]: Point,
  paint: Paint,
  mistake?: Mistake,
): string[] {
  const { rows, corner, position, heading, tasks } = scene;
  const marks = new Map(tasks.map((task) => [String(task.at), drawMark(task, paint)]));
  const markAt = (point: Point): string =>
    tasks.findLast(({ at }) => String(at) === String(point))?.mark ?? " ";
  const point = (action: string, style: Style, sign?: string): void => {
    const arrow = arrowOf(action, scene);
    const cell = cellBeside(position, arrow);
    marks.set(String(cell), paint(style, (sign ?? ARROWS[arrow]) + markAt(cell)));
  };
  for (const action of mistake?.acceptable ?? []) point(action, ["bgGreen", "black"]);
  if (mistake?.action) point(mistake.action, ["bgRed", "whiteBright"], "×");
  const player = heading === undefined ? "@" : "▲►▼◄"[heading]!;
  marks.set(String(position), paint(["bgBlue", "whiteBright", "bold"], player + markAt(position)));

  return Array.from({ length: height }, (_, line) =>
    Array.from({ length: width }, (_, column) => {
      const [x, y] = [left + column, top - line];
      const ground = rows[corner[1] - y]?.[x - corner[0]] ?? " ";
      return (
        marks.get(`${x},${y}`) ?? paint(...GROUND[heading !== undefined && ground === "?" ? "." : ground]!)
      );
    }).join(""),
  );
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
    if (depth > 8) return `2;${rgb.join(";")}`;
    // The 256 colours hold a cube whose levels are 0, 95, 135, 175, 215 and 255.
    const levels = rgb.map((value) => (value < 48 ? 0 : Math.max(1, Math.round((value - 55) / 40))));
    return `5;${16 + levels.reduce((index, level) => index * 6 + level)}`;
  };
  return Array.from({ length: rows }, (_, row) => {
    const line = Array.from(
      { length: columns },
      (_, x) => `\x1b[38;${colourAt(x, 2 * row)};48;${colourAt(x, 2 * row + 1)}m▀`,
    );
    return `${line.join("")}\x1b[0m`;
  });
}
