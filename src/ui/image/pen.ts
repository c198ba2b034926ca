import { TASK_STATES } from "../../trace/scene.js";
import { UNEXPLORED_COLOUR, VERDICT_COLOURS } from "../../trace/verdicts.js";
import type { Frame } from "../../worlds/game.js";
import type { Point } from "../../worlds/map.js";

/** Pictures bring their own paper, so that they read alike on a light and on a dark page. */
export const COLOURS = {
  paper: "#f7f7f4",
  ink: "#1c1f26",
  faint: "#646b78",
  rule: "#dfe2e6",
  floor: "#ffffff",
  frontier: "#e3e7ec",
  wall: "#3f4654",
  fog: "#b4bac4",
  unseenFloor: "#b4bac4",
  unseenWall: "#8b93a1",
  path: "#9aa3b2",
  ready: TASK_STATES.ready.colour,
  waiting: TASK_STATES.waiting.colour,
  active: TASK_STATES.active.colour,
  unseen: TASK_STATES.unseen.colour,
  unexplored: UNEXPLORED_COLOUR,
  ...VERDICT_COLOURS,
};
export type Colour = keyof typeof COLOURS;

export interface Lettering {
  colour: Colour;
  /** A font size, in pixels. A bitmap comes as near as it can. */
  size?: number;
  bold?: boolean;
  centred?: boolean;
  /** What would pass this width is cut, and the cut is marked. */
  room?: number;
}

/** What the GIF and the SVG are both drawn with. Lengths are in pixels, and y runs down. */
export interface Pen {
  box(corner: Point, width: number, height: number, colour: Colour): void;
  disc(centre: Point, radius: number, colour: Colour): void;
  polygon(points: readonly Point[], colour: Colour): void;
  /** `at` is level with the middle of a capital. Returns the width taken. */
  text(at: Point, text: string, lettering: Lettering): number;
  paste(corner: Point, picture: Frame): void;
}
