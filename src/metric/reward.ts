// The goal is worth 1 and an error 1 ÷ budget. A win has fewer errors than steps, so it beats any loss.

import type { Status } from "../worlds/game.js";
import type { Score } from "./score.js";
import type { Verdict } from "./verdict.js";

/** The reward of one step. `game` is as the step left it. */
export function rewardOf({ error }: Verdict, game: { status: Status; budget: number }): number {
  return Number(game.status === "success") - Number(error) / game.budget;
}

/** What stopping now costs, beyond the rewards so far. */
export function chargeForStopping(score: Score): number {
  return returnOf({ ...score, union_errors: 0 });
}

/**
 * The sum of an ended episode's rewards. One that stopped short is also charged for each unspent step as
 * for an error, or quitting would pay better than playing on. A map that is won at its start returns 1.
 */
export function returnOf({ success, union_errors, steps, action_budget }: Score): number {
  const charged = union_errors + (success ? 0 : action_budget - steps);
  return Number(success) - charged / Math.max(1, action_budget);
}
