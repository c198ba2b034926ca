// How a verdict is shown, wherever that is: its words, its colours and its arrows.
import { listed } from "../common/text.js";
import type { State } from "../metric/targets.js";
import type { Verdict } from "../metric/verdict.js";
import type { World } from "../worlds/game.js";
import type { Point } from "../worlds/map.js";
import type { Pose } from "./scene.js";

/** A verdict, as much as is shown of it. Only an error lists what was acceptable. */
export type Step = Pick<Verdict, "step" | "action" | "state" | "error" | "reason" | "acceptable" | "way_out">;

export const ERROR_KINDS = ["exploration", "exploitation"] as const;
export type ErrorKind = (typeof ERROR_KINDS)[number];
export const KIND_NAMES: Record<ErrorKind, string> = {
  exploration: "Exploration",
  exploitation: "Exploitation",
};
export type Charge = ErrorKind | "both";

/** The rate that a step made in each state counts toward. */
export const CHARGES: Record<State, Charge> = {
  explore_only: "exploration",
  exploit_only: "exploitation",
  mixed_goal: "exploitation",
  mixed_non_goal: "both",
};

/** From Okabe and Ito's palette, whose colours stay apart under each common kind of colour blindness. */
export const VERDICT_COLOURS = {
  exploration: "#0072b2",
  exploitation: "#d55e00",
  both: "#cc79a7",
  acceptable: "#009e73",
};

export const UNEXPLORED_COLOUR = "#56b4e9";

export function countsToward(charge: Charge, kind: ErrorKind): boolean {
  return charge === kind || charge === "both";
}

export interface Caption {
  headline: string;
  detail: string;
  /** At an error, the key of its colour. */
  charge?: Charge;
}

/** It keeps to ASCII, which is what the font of a GIF has. */
export function captionOf(verdict: Step): Caption {
  const { step, action, state, error, reason } = verdict;
  const move = `Step ${step}, ${action ?? "no direction"}`;
  if (!error) return { headline: `${move}: no error`, detail: reason };
  const charge = CHARGES[state];
  const kinds = ERROR_KINDS.filter((kind) => countsToward(charge, kind)).join(" and ");
  return {
    headline: `${move}: ${kinds} error`,
    detail: `${reason} ${describeAlternatives(verdict)}`,
    charge,
  };
}

function describeAlternatives({ action, acceptable, way_out }: Step): string {
  if (acceptable.length > 0) return `Acceptable: ${listed(acceptable, "or")}.`;
  if (way_out?.length === 0) return "No move was acceptable: no known way led to a target.";
  const why = "No move was acceptable: after so long a stall, every way to a target repeated old ground.";
  const ways = way_out?.map((word) => (word === action ? `${word} (taken)` : word));
  return ways ? `${why} Way out: ${listed(ways, "or")}.` : why;
}

/** What a key calls the signs that every painter has. */
export const SIGN_WORDS = { wayOut: "way out", unexplored: "unexplored view" };

/** A bearing is an index into this. */
export const CLOCKWISE = ["up", "right", "down", "left"] as const;

/** Where an action points on the map. A turn points where it will face. */
export function bearingOf({ arrowKeys }: World, action: string, { heading = 0 }: Pose): number {
  return (heading + CLOCKWISE.findIndex((key) => arrowKeys[key] === action)) % 4;
}

export function cellBeside([x, y]: Point, bearing: number): Point {
  return [x + [0, 1, 0, -1][bearing]!, y + [1, 0, -1, 0][bearing]!];
}

export interface Arrow {
  from: Pose;
  action: string;
  bearing: number;
  kind: "made" | "acceptable" | "wayOut";
  /** None for a sound move. */
  colour: keyof typeof VERDICT_COLOURS | undefined;
}

/** What a step draws on the map: the acceptable moves or the way out, and over them the move that was made. */
export function arrowsOf(
  world: World,
  { action, state, error, acceptable, way_out = [] }: Step,
  from: Pose,
): Arrow[] {
  const arrows = (words: string[], kind: Arrow["kind"], colour: Arrow["colour"]): Arrow[] =>
    words.map((word) => ({ from, action: word, bearing: bearingOf(world, word, from), kind, colour }));
  return [
    ...arrows(acceptable, "acceptable", "acceptable"),
    ...arrows(way_out, "wayOut", "acceptable"),
    ...arrows(action === null ? [] : [action], "made", error ? CHARGES[state] : undefined),
  ];
}
