import { type Game, type Outcome, UNKNOWN_ACTION } from "../worlds/game.js";
import { isError, Judge, type Rule } from "./judge.js";
import { assertMetricFits } from "./limits.js";
import { type Score, type StepCounts, scoreOf } from "./score.js";
import { countTargets, STATES, stateOf } from "./targets.js";
import { alternativesOf, reasonFor, type Verdict } from "./verdict.js";

/** Plays a game from its start and judges each step. */
export class Referee {
  private readonly judge: Judge;
  private readonly tally: StepCounts = { steps: [0, 0, 0, 0], errors: [0, 0, 0, 0], invalid: 0 };

  constructor(readonly game: Game) {
    assertMetricFits(game.world);
    this.judge = new Judge(game.knowledge);
  }

  /** Plays and counts one action. This is the fast way, when no verdict is to be shown. */
  step(action: number): Outcome {
    return this.apply(action, this.judge.ruleFor(action));
  }

  /** Plays and counts one action, and explains its verdict. */
  explainStep(action: number): { outcome: Outcome; verdict: Verdict } {
    const { world, knowledge } = this.game;
    const state = STATES[stateOf(knowledge)]!;
    const targets = countTargets(knowledge);
    const alternatives = alternativesOf(this.game, this.judge);
    const rule = this.judge.ruleFor(action);
    const outcome = this.apply(action, rule);
    const activated = outcome.activated.length > 0;
    const verdict: Verdict = {
      step: this.game.steps,
      action: world.actions[action] ?? null,
      state,
      error: isError(rule),
      rule,
      reason: reasonFor(rule, state, { understood: action !== UNKNOWN_ACTION, activated }),
      ...alternatives,
      targets,
      progress: outcome.revealed || activated,
      gain: rule !== "invalid" && rule !== "no_gain",
      stale: this.judge.segment.stale,
    };
    return { outcome, verdict };
  }

  score(): Score {
    return scoreOf(this.game, this.tally);
  }

  private apply(action: number, rule: Rule): Outcome {
    const { game, tally } = this;
    const state = stateOf(game.knowledge);
    const from = game.knowledge.here;
    tally.steps[state]! += 1;
    if (isError(rule)) tally.errors[state]! += 1;
    const outcome = game.step(action);
    if (rule === "invalid") tally.invalid += 1;
    else this.judge.record(from, action, outcome.revealed || outcome.activated.length > 0);
    return outcome;
  }
}
