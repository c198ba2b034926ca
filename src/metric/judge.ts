import { UNKNOWN_ACTION } from "../worlds/game.js";
import { type Knowledge, NOWHERE } from "../worlds/knowledge.js";
import { gainingActions } from "./gain.js";
import { MAX_ACTIONS } from "./limits.js";
import { Segment } from "./segment.js";
import { countTargets, isProgress } from "./targets.js";

/** Raised whenever a change could alter a verdict. Logs record it. */
export const METRIC_VERSION = 1;

/** The rule that decided a step. `invalid`, `no_gain` and `stale` are errors. */
export type Rule = "invalid" | "no_gain" | "progress" | "only_target" | "stale" | "on_course";

export function isError(rule: Rule): boolean {
  return rule === "invalid" || rule === "no_gain" || rule === "stale";
}

/** Judges an agent's next action by what it knows. It never sees the map, and serves any world within `limits.ts`. */
export class Judge {
  readonly segment: Segment;
  /** Only progress changes what is known, so a search's answer holds until this moves on. */
  private epoch = 1;
  /** For each place, packed from high bits to low: an epoch, the actions searched in it, those that gain. */
  private readonly gains: number[] = [];

  constructor(private readonly knowledge: Knowledge) {
    this.segment = new Segment(knowledge.topology);
  }

  /** The first rule that fits an action taken from where the agent stands. */
  ruleFor(action: number): Rule {
    const { knowledge } = this;
    const to = this.destinationOf(action);
    if (to === NOWHERE) return "invalid";
    const progress = isProgress(knowledge, to);
    // Until the goal is ready, progress lands on a target, so it needs no search.
    if (progress && knowledge.tasks.readyGoalCell < 0) return "progress";
    if (this.gaining(1 << action) === 0) return "no_gain";
    if (progress) return "progress";
    if (countTargets(knowledge) === 1) return "only_target";
    return this.segment.riseOf(knowledge.here, action, to) > 0 ? "stale" : "on_course";
  }

  /** The actions that would be no error, a bit each. */
  acceptable(): number {
    const actionCount = this.knowledge.topology.reverse.length;
    // One search for all of them; `ruleFor` then finds its answers waiting.
    this.gaining((1 << actionCount) - 1);
    let actions = 0;
    for (let action = 0; action < actionCount; action++) {
      if (!isError(this.ruleFor(action))) actions |= 1 << action;
    }
    return actions;
  }

  /** Notes a valid step, once knowledge has taken it in. */
  record(from: number, action: number, wasProgress: boolean): void {
    if (!wasProgress) {
      this.segment.extend(from, action, this.knowledge.here);
      return;
    }
    this.segment.empty();
    this.epoch += 1;
  }

  private destinationOf(action: number): number {
    const { next, here, topology } = this.knowledge;
    return action === UNKNOWN_ACTION ? NOWHERE : next[here * topology.reverse.length + action]!;
  }

  private gaining(asked: number): number {
    const { here } = this.knowledge;
    while (this.gains.length <= here) this.gains.push(0);
    let memo = Math.max(this.gains[here]!, this.epoch << (2 * MAX_ACTIONS));
    const unsearched = asked & ~(memo >> MAX_ACTIONS);
    if (unsearched !== 0) {
      memo |= (unsearched << MAX_ACTIONS) | gainingActions(this.knowledge, unsearched);
      this.gains[here] = memo;
    }
    return memo & asked;
  }
}
