import type { Board } from "../worlds/board.js";
import type { Game, Outcome, Status, World } from "../worlds/game.js";
import { Referee } from "./referee.js";
import type { Score } from "./score.js";
import type { Verdict } from "./verdict.js";

/** An ended episode as plain data. */
export interface SavedPlay {
  /** A byte each. */
  actions: Int8Array;
  sentAt: Map<number, number> | undefined;
  status: Status;
}

/**
 * The actions of one episode, and all that follows from them. Once it has ended it keeps only those and
 * its score, so that thousands fit in memory; anything else is played again on request.
 */
export class Playthrough {
  readonly actions: number[] = [];
  /**
   * For a step that was not the first of its call: how many steps were played when that was sent. It is kept
   * only where it tells something, for an invalid step or in a world with pictures.
   */
  sentAt?: Map<number, number>;
  private live: Referee | undefined;
  private final: { score?: Score; status: Status } | undefined;

  constructor(
    readonly world: World,
    readonly board: Board,
    readonly budget: number,
  ) {
    this.live = this.restart();
  }

  get status(): Status {
    return this.final?.status ?? this.live!.game.status;
  }

  /** The game as it stands. */
  get game(): Game {
    return this.live?.game ?? this.gameAt(this.actions.length);
  }

  step(action: number): Outcome {
    this.actions.push(action);
    return this.live!.step(action);
  }

  explainStep(action: number): { outcome: Outcome; verdict: Verdict } {
    this.actions.push(action);
    return this.live!.explainStep(action);
  }

  giveUp(): void {
    this.live!.game.giveUp();
  }

  /** Frees the game. No step may follow. */
  close(): void {
    this.final = { score: this.score(), status: this.status };
    this.live = undefined;
  }

  save(): SavedPlay {
    return { actions: Int8Array.from(this.actions), sentAt: this.sentAt, status: this.status };
  }

  /** One that has ended, whose steps are judged again only if its score is asked for. */
  static restore(
    world: World,
    board: Board,
    budget: number,
    { actions, sentAt, status }: SavedPlay,
  ): Playthrough {
    return Object.assign(new Playthrough(world, board, budget), {
      actions: [...actions],
      sentAt,
      live: undefined,
      final: { status },
    });
  }

  score(): Score {
    if (!this.final) return this.live!.score();
    this.final.score ??= scoreActions(this, this.actions, this.status === "gave_up");
    return this.final.score;
  }

  /** A game of its own, as it stood after so many steps. */
  gameAt(steps: number): Game {
    const game = this.world.start(this.board, this.budget);
    for (let index = 0; index < steps; index++) game.step(this.actions[index]!);
    if (steps === this.actions.length && this.status === "gave_up") game.giveUp();
    return game;
  }

  verdicts(): Verdict[] {
    const referee = this.restart();
    return this.actions.map((action) => referee.explainStep(action).verdict);
  }

  private restart(): Referee {
    return new Referee(this.world.start(this.board, this.budget));
  }
}

export type Start = Pick<Playthrough, "world" | "board" | "budget">;

/** All that it takes to play an episode again. */
export type Play = Start & Pick<Playthrough, "actions" | "sentAt">;

/** Plays a list of actions. Any that come after the episode's end are ignored. */
export function playActions(
  { world, board, budget }: Start,
  actions: readonly number[],
  thenGiveUp = false,
): Playthrough {
  return stepThrough(new Playthrough(world, board, budget), actions, thenGiveUp);
}

export function scoreActions(
  { world, board, budget }: Start,
  actions: readonly number[],
  thenGiveUp = false,
): Score {
  return stepThrough(new Referee(world.start(board, budget)), actions, thenGiveUp).score();
}

function stepThrough<Stepper extends Pick<Referee, "game" | "step">>(
  stepper: Stepper,
  actions: readonly number[],
  thenGiveUp: boolean,
): Stepper {
  const { game } = stepper;
  for (let index = 0; index < actions.length && game.status === "open"; index++)
    stepper.step(actions[index]!);
  if (thenGiveUp && game.status === "open") game.giveUp();
  return stepper;
}
