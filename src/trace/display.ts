// What the terminal and the view inside a chat show alike. It also runs in a browser.
import { listed } from "../common/text.js";
import type { ErrorRates } from "../metric/score.js";
import type { State } from "../metric/targets.js";
import type { Status, WorldName } from "../worlds/game.js";
import { DIRECTIONS, DX, DY } from "../worlds/grid/grid-knowledge.js";
import type { Point } from "../worlds/map.js";
import type { Observation } from "../worlds/observation.js";
import type { Mistake } from "./review.js";
import type { Scene, SceneTask } from "./scene.js";

export type Arrow = "up" | "down" | "left" | "right";

export const CLOCKWISE: readonly Arrow[] = ["up", "right", "down", "left"];

/** The arrow that each letter stands for: WASD, and hjkl. */
export const LETTER_ARROWS: ReadonlyMap<string, Arrow> = new Map(
  Object.entries({
    w: "up",
    a: "left",
    s: "down",
    d: "right",
    k: "up",
    h: "left",
    j: "down",
    l: "right",
  } as const),
);

export const ARROW_ACTIONS: Record<WorldName, Partial<Record<Arrow, string>>> = {
  grid: { up: "up", down: "down", left: "left", right: "right" },
  voxel: { up: "forward", left: "turn_left", right: "turn_right" },
};

export const HOW_TO_PLAY =
  "Find the goal and activate it before your steps run out. Standing on a task activates it once its needs are met.";

const ERROR_KINDS: Record<State, string> = {
  explore_only: "Exploration error",
  exploit_only: "Exploitation error",
  mixed_goal: "Exploitation error",
  mixed_non_goal: "Exploration and exploitation error",
};

const ENDINGS: Record<Exclude<Status, "open">, string> = {
  success: "Solved in",
  budget_exhausted: "Out of steps after",
  gave_up: "Given up after",
};

export const spoken = (action: string | null): string => action?.replace("_", " ") ?? "an unknown word";

export const percent = (rate: number | null): string =>
  rate === null ? "N/A" : `${(rate * 100).toFixed(1)}%`;

export function describeEnding(status: Exclude<Status, "open">, steps: number): string {
  return `${ENDINGS[status]} ${steps} ${steps === 1 ? "step" : "steps"}.`;
}

export function describeTask({ state, missing }: SceneTask): string {
  if (state !== "waiting") return state === "active" ? "done" : "ready to activate";
  return `needs ${missing.map((group) => listed(group, "and")).join(", or ")}`;
}

/** What a step brought about. Empty for a plain one. */
export function describeStep({ invalid, discovered = [], activated = [] }: Observation): string {
  const found = discovered.map(({ name }) => name).filter((name) => !activated.includes(name));
  return [
    invalid,
    found.length > 0 && `Found ${listed(found, "and")}.`,
    activated.length > 0 && `Activated ${listed(activated, "and")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function describeMistake({ step, action, state, reason, acceptable }: Mistake): {
  title: string;
  detail: string;
} {
  const better = acceptable.length > 0 ? ` Better: ${listed(acceptable.map(spoken), "or")}.` : "";
  return { title: `${ERROR_KINDS[state]} at step ${step} (${spoken(action)})`, detail: reason + better };
}

export function describeScore(score: ErrorRates): { label: string; rate: number | null; count: string }[] {
  return (["exploration", "exploitation"] as const).map((kind) => ({
    label: `E${kind.slice(1)} errors`,
    rate: score[`${kind}_error_rate`],
    count: `${score[`${kind}_errors`]} of ${score[`${kind}_eligible_steps`]}`,
  }));
}

/**
 * The top left point of a window of this many cells. It stays put while it holds all that is known, and on
 * a map too large for that, while there is room around the player.
 */
export function windowOn({ rows, corner, position }: Scene, [width, height]: Point, previous?: Point): Point {
  const clamp = (value: number, least: number, most: number): number =>
    Math.min(Math.max(value, least), most);
  const start = (
    first: number,
    known: number,
    size: number,
    player: number,
    was: number | undefined,
  ): number => {
    if (known <= size) {
      const stillFits = was !== undefined && was <= first && first + known <= was + size;
      return stillFits ? was : first - Math.floor((size - known) / 2);
    }
    const from = was ?? player - Math.floor(size / 2);
    const room = Math.floor(size / 3);
    return clamp(clamp(from, player + room + 1 - size, player - room), first, first + known - size);
  };
  return [
    start(corner[0], rows[0]!.length, width, position[0], previous?.[0]),
    -start(-corner[1], rows.length, height, -position[1], previous && -previous[1]),
  ];
}

export function cellBeside([x, y]: Point, arrow: Arrow): Point {
  const direction = DIRECTIONS.indexOf(arrow);
  return [x + DX[direction]!, y + DY[direction]!];
}

/** The way that an action points on the map. A turn points where it would face. */
export function arrowOf(action: string, { heading = 0 }: Scene): Arrow {
  const turns = ["turn_left", "forward", "turn_right"].indexOf(action);
  return turns < 0 ? (action as Arrow) : CLOCKWISE[(heading + turns + 3) % 4]!;
}

/** The goal, then what can be done now, what waits and what is done, so that a list may be cut short. */
export function tasksByUrgency({ tasks, goal }: Scene): SceneTask[] {
  const rank = ({ name, state }: SceneTask): number =>
    name === goal ? -1 : ["ready", "waiting", "active"].indexOf(state);
  return tasks.toSorted((a, b) => rank(a) - rank(b));
}
