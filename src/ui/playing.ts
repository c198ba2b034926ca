// What the terminal game and the chat view say and do alike. It also runs in a browser.
import { listed } from "../common/text.js";
import { percent } from "../evaluate/format/wording.js";
import type { ErrorRates } from "../metric/score.js";
import { CLOCKWISE, ERROR_KINDS } from "../trace/verdicts.js";
import type { Outcome, Status } from "../worlds/game.js";

export type ArrowKey = (typeof CLOCKWISE)[number];

export const HOW_TO_PLAY =
  "Find the goal and activate it before your steps run out. Standing on a task activates it once its needs are met.";

const ENDINGS: Record<Exclude<Status, "open">, string> = {
  success: "Solved in",
  budget_exhausted: "Out of steps after",
  gave_up: "Given up after",
};

/** The arrow that a key stands for: its own name, or a letter of WASD or hjkl. */
export function arrowKeyOf(key: string): ArrowKey | undefined {
  return CLOCKWISE.find((arrow, bearing) => [arrow, "wdsa"[bearing], "kljh"[bearing]].includes(key));
}

export function describeEnding(status: Exclude<Status, "open">, steps: number): string {
  return `${ENDINGS[status]} ${steps} ${steps === 1 ? "step" : "steps"}.`;
}

/** What a step found and activated. Empty for a plain one. */
export function describeOutcome({
  discovered = [],
  activated = [],
}: Partial<Pick<Outcome, "discovered" | "activated">>): string {
  const found = discovered.map(({ name }) => name).filter((name) => !activated.includes(name));
  return Object.entries({ Found: found, Activated: activated })
    .flatMap(([verb, names]) => (names.length > 0 ? `${verb} ${listed(names, "and")}.` : []))
    .join(" ");
}

export function describeScore(score: ErrorRates): Record<"label" | "rate" | "count", string>[] {
  return ERROR_KINDS.map((kind) => ({
    label: `E${kind.slice(1)} errors`,
    rate: percent(score[`${kind}_error_rate`]),
    count: `${score[`${kind}_errors`]} of ${score[`${kind}_eligible_steps`]} steps`,
  }));
}
