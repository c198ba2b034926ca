import { isError, Judge, type Rule } from "../metric/judge.js";
import type { Play } from "../metric/playthrough.js";
import { STATES, type State, stateOf } from "../metric/targets.js";
import { type Alternatives, alternativesOf, reasonFor } from "../metric/verdict.js";
import { type Frame, type Game, type Outcome, UNKNOWN_ACTION, type World } from "../worlds/game.js";
import { type Knowledge, pointKey } from "../worlds/knowledge.js";
import type { Point } from "../worlds/map.js";
import { type Observation, observe } from "../worlds/observation.js";
import { addTruth, type Pose, type Scene, sceneOf, type Truth, truthOf, unexploredPoses } from "./scene.js";
import { CHARGES, type Charge, countsToward, type Step } from "./verdicts.js";

/** A stretch between two cells, and the first three steps that crossed it. */
export interface Stretch {
  ends: [Point, Point];
  crossedAt: number[];
}

/** An error, as much as a mark on the map needs of it. */
export interface ErrorSpot extends Pick<Step, "step" | "action"> {
  from: Pose;
  charge: Charge;
}

export interface SeenFrame {
  frame: Frame;
  /** Empty unless the agent has moved since. */
  note: string;
}

/** A game, and a judge that keeps up with it. It searches only when the judge is asked. */
class Cursor {
  readonly game: Game;
  readonly judge: Judge;

  constructor({ world, board, budget }: Play) {
    this.game = world.start(board, budget);
    this.judge = new Judge(this.game.knowledge);
  }

  step(action: number): Outcome {
    const from = this.game.knowledge.here;
    const outcome = this.game.step(action);
    if (!outcome.invalid) this.judge.record(from, action, outcome.revealed || outcome.activated.length > 0);
    return outcome;
  }
}

/**
 * The one walk through an episode, from which every view of it is drawn. Each step is judged once, when
 * something is first asked, and an error is explained only when it is shown. To look at the past, a second
 * game plays on without judging, and starts again to go back.
 */
export class Trace {
  readonly world: World;
  private readonly head: Cursor;
  private past: Cursor | undefined;
  /** `places` and `outcomes` begin with the start; `rules` and `states` with step 1. */
  private readonly record = {
    places: [] as number[],
    outcomes: [] as Outcome[],
    rules: [] as Rule[],
    states: [] as State[],
    errors: [] as number[],
  };
  private readonly alternatives = new Map<number, Alternatives>();
  private readonly stretches = new Map<number, Stretch>();
  private readonly spots = new Map<string, ErrorSpot>();
  private stepsTrailed = 0;
  private truth: Truth | undefined;
  /** The steps of a batch share a picture, and to draw it again the past would have to start over. */
  private drawn: { steps: number; frame: Frame } | undefined;

  /** The actions may grow while a trace reads them. */
  constructor(private readonly play: Play) {
    this.world = play.world;
    this.head = new Cursor(play);
    this.record.places.push(this.head.game.knowledge.here);
    this.record.outcomes.push(this.head.game.opening);
  }

  get length(): number {
    return this.play.actions.length;
  }

  /** The steps that were errors, in order. */
  get errors(): readonly number[] {
    return this.walk().errors;
  }

  /** What the agent was told of its last step. */
  get latest(): Observation {
    const outcome = this.outcomeAt(this.length);
    return observe(this.head.game, outcome);
  }

  /** Step 0 is the start. */
  outcomeAt(step: number): Outcome {
    return this.walk().outcomes[step]!;
  }

  /** The rate that a step counts toward, error or not. */
  chargeAt(step: number): Charge {
    return CHARGES[this.walk().states[step - 1]!];
  }

  ruleAt(step: number): Rule | undefined {
    return this.walk().rules[step - 1];
  }

  isErrorAt(step: number): boolean {
    const rule = this.ruleAt(step);
    return rule !== undefined && isError(rule);
  }

  /** A step with its explanation. Ask in rising order, and the episode is played only once more. */
  stepAt(step: number): Step | undefined {
    const { rules, states, outcomes } = this.walk();
    const [rule, state, action] = [rules[step - 1], states[step - 1]!, this.play.actions[step - 1]!];
    if (rule === undefined) return undefined;
    if (isError(rule) && !this.alternatives.has(step)) {
      const { game, judge } = this.cursorAt(step - 1);
      this.alternatives.set(step, alternativesOf(game, judge));
    }
    const activated = outcomes[step]!.activated.length > 0;
    return {
      step,
      action: this.world.actions[action] ?? null,
      state,
      error: isError(rule),
      reason: reasonFor(rule, state, { understood: action !== UNKNOWN_ACTION, activated }),
      ...(this.alternatives.get(step) ?? { acceptable: [] }),
    };
  }

  /** It holds only until the trace is asked about another step. */
  knowledgeAt(steps: number): Knowledge {
    return this.cursorAt(steps).game.knowledge;
  }

  /** What the agent knew after so many steps. If a step followed, also where its verdict's unexplored places are. */
  sceneAt(steps: number): Scene {
    const { game } = this.cursorAt(steps);
    const explores = steps < this.length && countsToward(this.chargeAt(steps + 1), "exploration");
    return explores && this.world.hasHeading
      ? { ...sceneOf(game), unexplored: unexploredPoses(game.knowledge) }
      : sceneOf(game);
  }

  /** What the agent faced after so many steps, in a world that has pictures. */
  pictureAt(steps: number): Frame | undefined {
    if (!this.world.picture) return undefined;
    if (this.drawn?.steps !== steps)
      this.drawn = { steps, frame: this.world.picture(this.cursorAt(steps).game) };
    return this.drawn.frame;
  }

  /** The last picture that the agent had been sent when it chose a step. Within a batch, it is sent none. */
  pictureBefore(step: number): SeenFrame | undefined {
    const sentAt = this.play.sentAt?.get(step);
    const frame = this.pictureAt(sentAt ?? Math.max(0, step - 1));
    const note =
      sentAt === undefined ? "" : `Steps ${sentAt + 1} to ${step} were chosen at once, on this picture.`;
    return frame && { frame, note };
  }

  /** The cell after each of these steps, in the agent's own coordinates. */
  cellsAt(first: number, last: number): Point[] {
    const places = this.walk().places.slice(first, last + 1);
    const { knowledge } = this.head.game;
    return places.map((place) => knowledge.pointOf(place >> knowledge.topology.placeBits));
  }

  // What follows is in the map's coordinates, and tells more than was observed: never show it during play.

  /** The scene, with all that the agent had not seen. */
  hindsightAt(steps: number): Scene {
    this.walk();
    this.truth ??= truthOf(this.head.game);
    return addTruth(this.sceneAt(steps), this.truth);
  }

  poseAt(steps: number): Pose {
    const place = this.walk().places[steps]!;
    const { knowledge, board } = this.head.game;
    const { placeBits } = knowledge.topology;
    const [[x, y], [left, bottom]] = [knowledge.pointOf(place >> placeBits), this.world.originOn(board)];
    const heading = this.world.hasHeading ? place % 2 ** placeBits : undefined;
    return { position: [x + left, y + bottom], heading };
  }

  /** The ground covered in so many steps, and their errors, less those that repeat one on the same spot. */
  trailAt(steps: number): { path: Stretch[]; errors: ErrorSpot[] } {
    while (this.stepsTrailed < steps) this.extendTrail(++this.stepsTrailed);
    return {
      path: [...this.stretches.values()].filter(({ crossedAt }) => crossedAt[0]! <= steps),
      errors: [...this.spots.values()].filter(({ step }) => step <= steps),
    };
  }

  private extendTrail(step: number): void {
    const [from, to] = [this.poseAt(step - 1), this.poseAt(step).position];
    if (this.isErrorAt(step)) {
      const [action, charge] = [
        this.world.actions[this.play.actions[step - 1]!] ?? null,
        this.chargeAt(step),
      ];
      const key = `${this.record.places[step - 1]} ${action} ${charge}`;
      if (!this.spots.has(key)) this.spots.set(key, { step, action, from, charge });
    }
    const [x, y] = from.position;
    if (x === to[0] && y === to[1]) return;
    // The midpoint is the same from either end.
    const key = pointKey(x + to[0], y + to[1]);
    const crossedAt = this.stretches.get(key)?.crossedAt;
    if (!crossedAt) this.stretches.set(key, { ends: [from.position, to], crossedAt: [step] });
    else if (crossedAt.length < 3) crossedAt.push(step);
  }

  private walk(): Trace["record"] {
    const { head, record } = this;
    while (head.game.steps < this.length) {
      const action = this.play.actions[head.game.steps]!;
      const rule = head.judge.ruleFor(action);
      record.rules.push(rule);
      record.states.push(STATES[stateOf(head.game.knowledge)]!);
      record.outcomes.push(head.step(action));
      record.places.push(head.game.knowledge.here);
      if (isError(rule)) record.errors.push(head.game.steps);
    }
    return record;
  }

  private cursorAt(steps: number): Cursor {
    this.walk();
    if (steps >= this.length) return this.head;
    if (!this.past || this.past.game.steps > steps) this.past = new Cursor(this.play);
    while (this.past.game.steps < steps) this.past.step(this.play.actions[this.past.game.steps]!);
    return this.past;
  }
}

const traces = new WeakMap<Play, Trace>();

/** The trace of an episode in play, which may be asked for after every step. */
export function traceOf(play: Play): Trace {
  if (!traces.has(play)) traces.set(play, new Trace(play));
  return traces.get(play)!;
}
