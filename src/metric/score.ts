import type { Game } from "../worlds/game.js";
import { EXPLOIT_ONLY, EXPLORE_ONLY, MIXED_GOAL, MIXED_NON_GOAL } from "./targets.js";

type TerminatedReason =
  "goal_activated" | "goal_activated_at_start" | "budget_exhausted" | "gave_up" | "incomplete";

/** The two error rates and the counts behind them. A rate with no eligible step is null. */
export interface ErrorRates {
  exploration_errors: number;
  exploration_eligible_steps: number;
  exploration_error_rate: number | null;
  exploitation_errors: number;
  exploitation_eligible_steps: number;
  exploitation_error_rate: number | null;
}

/** The score of one episode. */
export interface Score extends ErrorRates {
  success: boolean;
  terminated_reason: TerminatedReason;
  steps: number;
  action_budget: number;
  goal_activation_step: number | null;
  open_cells: number;
  task_nodes: number;
  discovered_count: number;
  activated_count: number;
  discovered_fraction: number;
  activated_fraction: number;
  visited_cells: number;
  coverage: number;
  invalid_actions: number;
  union_errors: number;
  union_error_rate: number | null;
  explore_only_steps: number;
  exploit_only_steps: number;
  mixed_steps: number;
  mixed_goal_steps: number;
  mixed_non_goal_steps: number;
}

/** Steps and errors so far, by the number of their state. */
export interface StepCounts {
  steps: number[];
  errors: number[];
  invalid: number;
}

export function rate(count: number, outOf: number): number | null {
  return outOf === 0 ? null : count / outOf;
}

const exploring = (counts: number[]): number => counts[EXPLORE_ONLY]! + counts[MIXED_NON_GOAL]!;
const exploiting = (counts: number[]): number =>
  counts[MIXED_GOAL]! + counts[EXPLOIT_ONLY]! + counts[MIXED_NON_GOAL]!;

export function scoreOf(game: Game, { steps, errors, invalid }: StepCounts): Score {
  const { board, knowledge } = game;
  const success = game.status === "success";
  const unionErrors = errors[EXPLORE_ONLY]! + exploiting(errors);
  return {
    success,
    terminated_reason: terminatedReason(game),
    steps: game.steps,
    action_budget: game.budget,
    goal_activation_step: success ? game.steps : null,
    open_cells: board.openCells,
    task_nodes: board.taskCount,
    discovered_count: knowledge.tasks.found.size,
    activated_count: knowledge.tasks.active.size,
    discovered_fraction: knowledge.tasks.found.size / board.taskCount,
    activated_fraction: knowledge.tasks.active.size / board.taskCount,
    visited_cells: knowledge.visitedCount,
    coverage: knowledge.visitedCount / board.openCells,
    invalid_actions: invalid,
    exploration_errors: exploring(errors),
    exploitation_errors: exploiting(errors),
    union_errors: unionErrors,
    exploration_eligible_steps: exploring(steps),
    exploitation_eligible_steps: exploiting(steps),
    exploration_error_rate: rate(exploring(errors), exploring(steps)),
    exploitation_error_rate: rate(exploiting(errors), exploiting(steps)),
    union_error_rate: rate(unionErrors, game.steps),
    explore_only_steps: steps[EXPLORE_ONLY]!,
    exploit_only_steps: steps[EXPLOIT_ONLY]!,
    mixed_steps: steps[MIXED_GOAL]! + steps[MIXED_NON_GOAL]!,
    mixed_goal_steps: steps[MIXED_GOAL]!,
    mixed_non_goal_steps: steps[MIXED_NON_GOAL]!,
  };
}

/** All errors over all eligible steps. */
export function poolRates(scores: readonly ErrorRates[]): ErrorRates {
  const total = (field: Exclude<keyof ErrorRates, `${string}_rate`>): number =>
    scores.reduce((sum, score) => sum + score[field], 0);
  const [explorationErrors, explorationSteps] = [
    total("exploration_errors"),
    total("exploration_eligible_steps"),
  ];
  const [exploitationErrors, exploitationSteps] = [
    total("exploitation_errors"),
    total("exploitation_eligible_steps"),
  ];
  return {
    exploration_errors: explorationErrors,
    exploration_eligible_steps: explorationSteps,
    exploration_error_rate: rate(explorationErrors, explorationSteps),
    exploitation_errors: exploitationErrors,
    exploitation_eligible_steps: exploitationSteps,
    exploitation_error_rate: rate(exploitationErrors, exploitationSteps),
  };
}

function terminatedReason({ status, steps }: Game): TerminatedReason {
  if (status === "success") return steps === 0 ? "goal_activated_at_start" : "goal_activated";
  return status === "open" ? "incomplete" : status;
}
