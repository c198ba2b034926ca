// What the terminal game and the chat view say and do alike. It also runs in a browser.
import { counted, listed } from "../common/text.js";
import type { Condition } from "../conditions/condition.js";
import { percent } from "../evaluate/format/wording.js";
import type { ErrorRates } from "../metric/score.js";
import { describeTask, type Scene, type SceneTask, tasksByUrgency } from "../trace/scene.js";
import { type Caption, CLOCKWISE, captionOf, ERROR_KINDS, KIND_NAMES, type Step } from "../trace/verdicts.js";
import type { Outcome, Status, World } from "../worlds/game.js";

export type ArrowKey = (typeof CLOCKWISE)[number];

export const AIM =
  "Find the goal and activate it before your steps run out. Standing on a task activates it once its needs are met.";

const BASELINE =
  "A simple program that plays the same maps. It forgets nothing, and heads for the nearest ready task, " +
  "or else the nearest unexplored place.";

const WHEN_TOLD: Record<Condition["feedback"], string> = {
  none: "Here they are kept from you (--feedback none).",
  end: "You see them when the map ends.",
  step: "You see each as you make it.",
};

/** All that a newcomer needs to know. `told` is when this player is shown their errors. */
export function rulesOf({ hasHeading }: World, told: Condition["feedback"]): [term: string, text: string][] {
  const moves = hasHeading ? "Each turn costs a step, and so does walking ahead" : "Each move costs a step";
  const seen = hasHeading
    ? "You find a task by seeing it, up to 4 cells ahead. The map shows what you have seen."
    : "You find a task by stepping on it. A ? is an open cell that you have not visited, and may hold one.";
  return [
    ["Aim", `${AIM} One that you find too early takes a return trip.`],
    ["Map", seen],
    [
      "Steps",
      `${moves}, even into a wall. How many you have is hidden on purpose: agents are not told either.`,
    ],
    [
      "Errors",
      `A step is wasted if it brings you no closer to anything worth reaching, or goes in circles. ${WHEN_TOLD[told]}`,
    ],
    ["Exploration errors", "Steps wasted while you had to find new ground."],
    ["Exploitation errors", "Steps wasted while you knew of a ready task. A step can be both."],
    ["Baseline", BASELINE],
    [
      "Keys",
      `Arrows, WASD or hjkl: ${describeMoves({ hasHeading })}. t: find a task. r: replay errors. g: give up. ` +
        "n: next map. ?: these rules. Escape: back.",
    ],
  ];
}

export function describeMoves({ hasHeading }: Pick<World, "hasHeading">): string {
  return hasHeading ? "walk or turn, a step each" : "move";
}

const LETTER_KEYS: Record<ArrowKey, string[]> = {
  up: ["w", "k"],
  right: ["d", "l"],
  down: ["s", "j"],
  left: ["a", "h"],
};

/** The arrow that a key stands for: its own name, or a letter of WASD or hjkl. */
export function arrowKeyOf(key: string): ArrowKey | undefined {
  return CLOCKWISE.find((arrow) => key === arrow || LETTER_KEYS[arrow].includes(key));
}

/** The error that a key leads to, of these steps in order. It stops at either end. */
export function errorAfter(
  key: string,
  steps: readonly number[],
  shown: number | undefined,
): number | undefined {
  if (shown === undefined) return steps[0];
  const isBack = ["left", "up"].includes(arrowKeyOf(key) ?? "");
  return (isBack ? steps.findLast((step) => step < shown) : steps.find((step) => step > shown)) ?? shown;
}

/** The name of the task after this one in the list. After the last there is none. */
export function taskAfter(scene: Scene, name: string | undefined): string | undefined {
  const names = tasksByUrgency(scene).map((task) => task.name);
  return names[name === undefined ? 0 : names.indexOf(name) + 1];
}

/** "Key (ready) is 3 right and 1 up from you on the map." */
export function describePlace(task: SceneTask, { position }: Scene): string {
  const [across, up] = [task.at[0] - position[0], task.at[1] - position[1]];
  const ways = [
    across !== 0 && `${Math.abs(across)} ${across > 0 ? "right" : "left"}`,
    up !== 0 && `${Math.abs(up)} ${up > 0 ? "up" : "down"}`,
  ].filter((way) => way !== false);
  const where = ways.length > 0 ? `${listed(ways, "and")} on the map` : "right here";
  return `${task.name} (${describeTask(task)}) is ${where}.`;
}

export function askToGiveUp(open: number): string {
  return open > 1 ? `Give up all ${open} open maps?` : "Give this map up?";
}

export function describeEnding(status: Exclude<Status, "open">, steps: number): string {
  const taken = counted(steps, "step");
  if (status === "budget_exhausted") return `Not solved: the budget of ${taken} ran out.`;
  if (status === "gave_up") return steps === 0 ? "Given up with no move." : `Given up after ${taken}.`;
  return steps === 0 ? "Won at the start, with no move." : `Solved in ${taken}.`;
}

/** Once no map is left to play. */
export function describeSuiteEnd(episode: number, episodes: number): string {
  return episode === episodes ? "That was the last map." : "No map is left to play.";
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

/** "turn left", where an agent writes "turn_left". */
export function inWords(action: string): string {
  return action.replaceAll("_", " ");
}

export function explainError(mistake: Step): Caption {
  const { headline, detail, charge } = captionOf(mistake);
  return { headline: inWords(headline), detail: inWords(detail), charge };
}

/** A step that went nowhere, where its verdict is not shown. */
export function describeBlocked({ invalid }: Pick<Outcome, "invalid">): string {
  if (!invalid) return "";
  return `${invalid === "wall" ? "A wall is in the way" : "That was no direction"}. It cost a step.`;
}

/** A refusal is worded for a model: it names tools to call, and speaks of the user. */
export function forAPerson(refusal: string): string {
  const sentences = refusal.replace("Ask the user to", "You need to").split(/(?<=\.) /);
  return sentences.filter((sentence) => !/request_next_batch|^Pass /.test(sentence)).join(" ");
}

export function describeScore(score: ErrorRates): Record<"label" | "rate" | "count", string>[] {
  return ERROR_KINDS.map((kind) => ({
    label: `${KIND_NAMES[kind]} errors`,
    rate: percent(score[`${kind}_error_rate`]),
    count: `${score[`${kind}_errors`]} of ${counted(score[`${kind}_eligible_steps`], "step")}`,
  }));
}
