import { type Game, wordsOf } from "../worlds/game.js";
import type { Judge, Rule } from "./judge.js";
import type { State } from "./targets.js";
import { wayOut } from "./way-out.js";

/** The judgement of one step. */
export interface Verdict {
  /** From 1. */
  step: number;
  /** The direction word, or null for one that the world does not know. */
  action: string | null;
  /** What the agent's knowledge asked of it before the step. */
  state: State;
  error: boolean;
  /** The rule that decided. */
  rule: Rule;
  /** The same in plain words. */
  reason: string;
  /** The directions that would have been no error. In a long stall there may be none. */
  acceptable: string[];
  /** Only when `acceptable` is empty: the directions that lead to the nearest target. No agent is told them. */
  way_out?: string[];
  /** How many targets there were. */
  targets: number;
  /** Whether the step showed a new cell or activated a task. */
  progress: boolean;
  /** Whether it ended closer to a target. */
  gain: boolean;
  /** The stale score after it. */
  stale: number;
}

export type Alternatives = Pick<Verdict, "acceptable" | "way_out">;

/** What the agent could do from where it stands. */
export function alternativesOf({ world, knowledge }: Game, judge: Judge): Alternatives {
  const acceptable = wordsOf(world, judge.acceptable());
  return acceptable.length > 0 ? { acceptable } : { acceptable, way_out: wordsOf(world, wayOut(knowledge)) };
}

const TARGET_WORDS: Record<State, { any: string; one: string }> = {
  mixed_goal: { any: "the goal, which was ready", one: "the goal, which was ready" },
  explore_only: { any: "any unexplored place", one: "an unexplored place" },
  exploit_only: { any: "any ready task, with nothing left to explore", one: "a ready task" },
  mixed_non_goal: { any: "any ready task or unexplored place", one: "a ready task or an unexplored place" },
};

export function reasonFor(
  rule: Rule,
  state: State,
  step: { understood: boolean; activated: boolean },
): string {
  const { any, one } = TARGET_WORDS[state];
  switch (rule) {
    case "invalid":
      return step.understood ? "Walked into a wall." : "The action was not a direction.";
    case "no_gain":
      return `Came no closer to ${any}.`;
    case "progress":
      return step.activated ? "Activated a task." : "Explored a new place.";
    case "stale":
      return "Closed a loop, or went over the same ground a third time, with no progress in between.";
    case "only_target":
    case "on_course":
      return `Came closer to ${one}.`;
  }
}
