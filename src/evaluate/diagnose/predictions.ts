import type { Play } from "../../metric/playthrough.js";
import type { World } from "../../worlds/game.js";
import { DX, DY } from "../../worlds/grid/grid-knowledge.js";
import { type Knowledge, NOWHERE } from "../../worlds/knowledge.js";
import { Search } from "../../worlds/search.js";
import type { Cause } from "./causes.js";

/** How many observations a forgetful player may keep, fewest first. */
const SPANS = [4, 8, 16, 32, 64];

/** The kinds of player that a group's moves are held against. What a sound one gets wrong is a slip. */
export const KINDS: readonly { cause: Cause; span?: number }[] = [
  { cause: "slip" },
  { cause: "slip" },
  { cause: "straight_line" },
  { cause: "not_ready" },
  { cause: "not_ready" },
  { cause: "goal_ignored" },
  ...SPANS.map((span) => ({ cause: "forgot" as const, span })),
];
export const SOUND = 0;
export const SLIP = 1;
const STRAIGHT_LINE = 2;
const NOT_READY = 3;
/** It keeps to a waiting task that its last move came closer to. */
const STILL_NOT_READY = 4;
const GOAL_IGNORED = 5;
const FORGOT = 6;
/** Before any step. */
const NEVER = -1;

/** What each kind would have done at each valid step of an episode on the grid. */
export interface Predictions {
  /** The number and the action of each valid step. */
  steps: number[];
  actions: number[];
  /** `moves[index * KINDS.length + kind]` has a bit for each move. It is 0 where the kind does not apply. */
  moves: Uint8Array;
}

/** The kinds are players whose every move is one cell in a fixed direction. */
export function canPredict({ hasHeading }: World): boolean {
  return !hasHeading;
}

export function predict({ world, board, budget, actions }: Play): Predictions {
  const game = world.start(board, budget);
  const predictor = new Predictor(game.knowledge);
  const valid: Omit<Predictions, "moves"> = { steps: [], actions: [] };
  const moves = new Uint8Array(actions.length * KINDS.length);
  predictor.observe(0, true);
  for (const action of actions) {
    predictor.predict(game.steps, moves, valid.steps.length * KINDS.length);
    const { invalid, discovered, activated } = game.step(action);
    predictor.observe(game.steps, discovered.length + activated.length > 0);
    if (invalid) continue;
    valid.steps.push(game.steps);
    valid.actions.push(action);
  }
  return { ...valid, moves };
}

const search = new Search();

/** It reads knowledge alone. One search a step serves every kind. */
class Predictor {
  /** By cell: the last step after which the agent stood there, and `NEVER` for a frontier cell. */
  private readonly lastSeen: number[] = [];
  private readonly xs: number[] = [];
  private readonly ys: number[] = [];
  private readonly frontier: number[] = [];
  private ready: number[] = [];
  private waiting: number[] = [];
  /** By the cell of a waiting task: how far it was a step ago. */
  private readonly wasAway: number[] = [];
  private goalFoundAt = NEVER;

  constructor(private readonly knowledge: Knowledge) {}

  observe(step: number, haveTasksChanged: boolean): void {
    const { knowledge, lastSeen, frontier } = this;
    const { here, tasks } = knowledge;
    while (lastSeen.length < knowledge.cellCount) {
      const [x, y] = knowledge.pointOf(lastSeen.length);
      this.xs.push(x);
      this.ys.push(y);
      frontier.push(lastSeen.length);
      lastSeen.push(NEVER);
      this.wasAway.push(0);
    }
    if (lastSeen[here] === NEVER) frontier.splice(frontier.indexOf(here), 1);
    lastSeen[here] = step;
    if (!haveTasksChanged) return;
    if (this.goalFoundAt === NEVER && tasks.found.has(tasks.goal)) this.goalFoundAt = step;
    this.ready = [...tasks.readyByCell.keys()];
    this.waiting = [...tasks.found.values()]
      .filter(({ state }) => state === "waiting")
      .map(({ cell }) => cell);
  }

  /** Writes the moves of each kind, after so many steps, from `at` on. */
  predict(steps: number, moves: Uint8Array, at: number): void {
    const { knowledge, ready, waiting } = this;
    const { here, next, tasks } = knowledge;
    const goal = tasks.readyGoalCell;
    search.from(knowledge, here);

    let legal = 0;
    for (let action = 0; action < 4; action++) if (next[here * 4 + action] !== NOWHERE) legal |= 1 << action;
    const toGoal = goal < 0 ? 0 : search.firstMovesTo(goal);
    const elsewhere = (this.frontier.length > 0 ? this.towardsUnseen(0) : 0) | this.towardsReady(0, goal);
    const sound = toGoal || elsewhere || legal;
    moves[at + SOUND] = sound;
    moves[at + SLIP] = legal;
    moves[at + GOAL_IGNORED] = goal < 0 ? 0 : elsewhere;
    moves[at + STRAIGHT_LINE] =
      goal < 0
        ? this.asTheCrowFlies(ready, legal) | this.asTheCrowFlies(this.frontier, legal)
        : this.asTheCrowFlies([goal], legal);

    // Once it stands on such a task, it has to think of something else.
    let toWaiting = 0;
    let onwards = 0;
    for (const cell of waiting) {
      const towards = cell === here ? sound : search.firstMovesTo(cell);
      const distance = search.distanceTo(cell);
      toWaiting |= towards;
      if (distance <= this.wasAway[cell]!) onwards |= towards;
      this.wasAway[cell] = distance;
    }
    moves[at + NOT_READY] = toWaiting;
    moves[at + STILL_NOT_READY] = onwards;

    for (let index = 0; index < SPANS.length; index++) {
      const since = steps - SPANS[index]! + 1;
      let recalled = 0;
      // A task is told only when it is found, so a goal that was found earlier may or may not be recalled.
      if (since > 0 && goal >= 0 && this.goalFoundAt >= since) recalled = toGoal;
      else if (since > 0) recalled = this.towardsUnseen(since) | this.towardsReady(since);
      moves[at + FORGOT + index] = recalled;
    }
  }

  /** To the nearest cells on which the agent has not stood since a step. */
  private towardsUnseen(since: number): number {
    let moves = 0;
    let least = 0;
    for (let index = 1, cell = search.nth(1); cell !== NOWHERE; cell = search.nth(++index)) {
      if (moves !== 0 && search.distanceTo(cell) > least) break;
      if (this.lastSeen[cell]! >= since) continue;
      moves |= search.firstMovesTo(cell);
      least = search.distanceTo(cell);
    }
    return moves;
  }

  /** To the nearest of the ready tasks on which it has stood since a step. */
  private towardsReady(since: number, except = NOWHERE): number {
    let moves = 0;
    let least = Number.POSITIVE_INFINITY;
    for (const cell of this.ready) {
      if (cell === except || this.lastSeen[cell]! < since) continue;
      const distance = search.distanceTo(cell);
      if (distance > least) continue;
      moves = (distance < least ? 0 : moves) | search.firstMovesTo(cell);
      least = distance;
    }
    return moves;
  }

  /** The legal moves that would close in on the nearest of some cells if there were no walls; else any. */
  private asTheCrowFlies(cells: readonly number[], legal: number): number {
    const { xs, ys } = this;
    const { here } = this.knowledge;
    let moves = 0;
    let least = Number.POSITIVE_INFINITY;
    for (const cell of cells) {
      const dx = xs[cell]! - xs[here]!;
      const dy = ys[cell]! - ys[here]!;
      const distance = Math.abs(dx) + Math.abs(dy);
      if (distance > least) continue;
      let closer = 0;
      for (let action = 0; action < 4; action++)
        if (dx * DX[action]! + dy * DY[action]! > 0) closer |= 1 << action;
      moves = (distance < least ? 0 : moves) | (closer & legal || legal);
      least = distance;
    }
    return moves;
  }
}
