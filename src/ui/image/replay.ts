import { InputError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { COUNTS_TOWARD, thousands } from "../../evaluate/format/wording.js";
import type { Row, ScoredEpisode } from "../../evaluate/row.js";
import type { ErrorKind } from "../../evaluate/stats/fits.js";
import type { Playthrough } from "../../metric/playthrough.js";
import { Referee } from "../../metric/referee.js";
import type { Verdict } from "../../metric/verdict.js";
import type { Game } from "../../worlds/game.js";
import type { Point } from "../../worlds/map.js";
import { Discovery } from "./discovery.js";

const MOST_STEPS = 1_000_000;
const COMPASS = ["up", "right", "down", "left"];
const TURNS = ["turn_left", "forward", "turn_right"];

export interface Pose {
  at: Point;
  /** Quarter turns clockwise from up. */
  heading: number;
}

export interface Step extends Verdict {
  from: Pose;
  /** The rate that it is charged to, if it is an error. */
  kind: ErrorKind | "both" | undefined;
}

/** A stretch between two cells, and the first three steps that crossed it. */
interface Stretch {
  ends: [Point, Point];
  crossedAt: number[];
}

/**
 * One episode, laid out so that any moment can be drawn without playing up to it.
 * Moment N shows step N as it is made: on what the agent knew before it. 0 is the start, and `end` the end.
 */
export class Replay {
  readonly row: Row;
  readonly play: Playthrough;
  readonly steps: Step[];
  readonly errors: Step[];
  readonly end: number;
  readonly discovery: Discovery;
  readonly path: Stretch[];
  private readonly lastPose: Pose;
  private game: Game | undefined;

  constructor({ row, map, play }: ScoredEpisode) {
    if (row.steps > MOST_STEPS) {
      throw new InputError(
        `The episode ${quote(row.id)} has ${thousands(row.steps)} steps, and a replay holds ` +
          `${thousands(MOST_STEPS)}. Pick another with --episode, or list its errors with "forage evaluate --steps".`,
      );
    }
    this.row = row;
    this.play = play();
    const referee = new Referee(this.play.gameAt(0));
    const { game } = referee;
    const stretches = new Map<string, Stretch>();
    this.discovery = new Discovery(map, game);
    this.steps = this.play.actions.map((action) => {
      const from = poseOf(game);
      const { verdict } = referee.explainStep(action);
      if (verdict.progress) this.discovery.takeIn(game);
      cross(stretches, from.at, poseOf(game).at, verdict.step);
      return Object.assign(verdict, { from, kind: verdict.error ? COUNTS_TOWARD[verdict.state] : undefined });
    });
    this.errors = this.steps.filter(({ error }) => error);
    this.end = this.steps.length + 1;
    this.path = [...stretches.values()];
    this.lastPose = poseOf(game);
  }

  get isVoxel(): boolean {
    return this.play.world.name === "voxel";
  }

  stepAt(moment: number): Step | undefined {
    return this.steps[moment - 1];
  }

  poseAt(moment: number): Pose {
    return this.steps[stepsBefore(moment)]?.from ?? this.lastPose;
  }

  /** The game at a moment. It plays on from the last call, so it holds only until the next. */
  gameAt(moment: number): Game {
    const steps = stepsBefore(moment);
    if (!this.game || this.game.steps > steps) this.game = this.play.gameAt(0);
    while (this.game.steps < steps) this.game.step(this.play.actions[this.game.steps]!);
    return this.game;
  }
}

export function stepsBefore(moment: number): number {
  return Math.max(0, moment - 1);
}

/** Where an action points on the map, in quarter turns clockwise from up. A turn points where it will face. */
export function bearingOf(action: string, { heading }: Pose): number {
  return TURNS.includes(action) ? (heading + TURNS.indexOf(action) + 3) % 4 : COMPASS.indexOf(action);
}

function poseOf({ x, y, heading }: Game): Pose {
  return { at: [x, y], heading };
}

function cross(stretches: Map<string, Stretch>, from: Point, to: Point, step: number): void {
  if (from[0] === to[0] && from[1] === to[1]) return;
  // The midpoint is the same from either end.
  const key = `${from[0] + to[0]} ${from[1] + to[1]}`;
  const stretch = stretches.get(key) ?? { ends: [from, to], crossedAt: [] };
  if (stretch.crossedAt.length < 3) stretch.crossedAt.push(step);
  stretches.set(key, stretch);
}
