import { type Board, NO_SIGHTINGS } from "./board.js";
import type { Knowledge } from "./knowledge.js";
import { countOpenCells, type ForageMap, type Point } from "./map.js";
import { NO_NAMES, type Sighting } from "./task-knowledge.js";

export type Status = "open" | "success" | "budget_exhausted" | "gave_up";

/** The action of a word that the world does not know. */
export const UNKNOWN_ACTION = -1;

/** What one step, or the start, brought about. */
export interface Outcome {
  /** Why the agent stayed put. */
  readonly invalid: "wall" | "word" | undefined;
  /** Whether the step showed a cell for the first time. */
  readonly revealed: boolean;
  readonly discovered: readonly Sighting[];
  readonly activated: readonly string[];
}

const nothingNew = (invalid: Outcome["invalid"]): Outcome => ({
  invalid,
  revealed: false,
  discovered: NO_SIGHTINGS,
  activated: NO_NAMES,
});
const MOVED = nothingNew(undefined);
const HIT_WALL = nothingNew("wall");
const NOT_UNDERSTOOD = nothingNew("word");

/** One episode under the rules that both worlds share: steps, the budget, tasks and the end. */
export abstract class Game<Known extends Knowledge = Knowledge> {
  steps = 0;
  status: Status = "open";
  /** The true position, as on the map. */
  x: number;
  y: number;
  /** Quarter turns clockwise from +y. Always 0 on the grid. */
  heading = 0;
  /** What the agent found where it started. */
  readonly opening: Outcome;

  constructor(
    readonly world: World,
    readonly board: Board,
    readonly budget: number,
    readonly knowledge: Known,
  ) {
    [this.x, this.y] = board.start;
    this.opening = this.arrive(this.look());
    this.endIfSpent();
  }

  /** Plays one action of an open episode. */
  step(action: number): Outcome {
    this.steps += 1;
    let outcome = NOT_UNDERSTOOD;
    if (action !== UNKNOWN_ACTION) outcome = this.move(action) ? this.arrive(this.look()) : HIT_WALL;
    this.endIfSpent();
    return outcome;
  }

  /** What an observation says of where the agent stands. Nothing, where only a picture does. */
  whereabouts(): { position?: Point; legal_moves?: string[] } {
    return {};
  }

  giveUp(): void {
    this.status = "gave_up";
  }

  /** Changes the agent's place, unless a wall is in the way. */
  protected abstract move(action: number): boolean;

  /** Tells knowledge what shows from here. Returns the tasks discovered, or nothing if no cell is new. */
  protected abstract look(): readonly Sighting[] | undefined;

  private arrive(discovered: readonly Sighting[] | undefined): Outcome {
    const { tasks, here, topology } = this.knowledge;
    const activated = tasks.activateAt(here >> topology.placeBits);
    if (activated === NO_NAMES && discovered === undefined) return MOVED;
    if (activated !== NO_NAMES && tasks.active.has(tasks.goal)) this.status = "success";
    return {
      invalid: undefined,
      revealed: discovered !== undefined,
      discovered: discovered ?? NO_SIGHTINGS,
      activated,
    };
  }

  private endIfSpent(): void {
    if (this.steps >= this.budget && this.status === "open") this.status = "budget_exhausted";
  }
}

export type WorldName = "grid" | "voxel";

/** A picture in palette colours. */
export interface Frame {
  width: number;
  height: number;
  /** An index into the palette for each pixel, row by row from the top. */
  pixels: Uint8Array;
  /** Red, green and blue for each of at most 240 colours. All frames share it: do not change it. */
  palette: Uint8Array;
}

/** All that differs between worlds. Other code reads this, and never asks for a world by name. */
export interface World {
  name: WorldName;
  /** The action words. An action is its word's index. */
  actions: readonly string[];
  /** The same actions, a letter each, as trajectories write them. */
  letters: string;
  /** The action that each arrow key stands for. */
  arrowKeys: Partial<Record<"up" | "down" | "left" | "right", string>>;
  /** Whether the agent faces one of four ways. */
  hasHeading: boolean;
  /** A map's budget is multiplied by this. */
  budgetMultiple: number;
  defaults: { suite: string; memory: "probe" | "none" };
  /** What an agent is told. Raise `WORDING_VERSION` with any change. */
  wording: {
    rules: string;
    /** What ends a batch early, beside an invalid action and the episode's end. */
    batchStop: string;
    /** How points are counted, where the rules do not say. */
    coordinates?: string;
    /** The state of an open cell with nothing left to show. */
    knownCell: string;
    /** The key to open cells on the text map. */
    mapKey: string;
  };
  start(board: Board, budget: number): Game;
  /** The point of the map that the agent's knowledge calls `[0, 0]`. */
  originOn(board: Board): Point;
  /** What the agent sees, in a world that is shown in pictures. It is drawn from knowledge alone. */
  picture?(game: Game): Frame;
  pictureSize?: Pick<Frame, "width" | "height">;
}

/** Reads a direction word in any letter case. Anything else is an invalid action, not a usage error. */
export function actionOf(world: World, word: unknown): number {
  if (typeof word !== "string") return UNKNOWN_ACTION;
  const exact = world.actions.indexOf(word);
  return exact >= 0 ? exact : world.actions.indexOf(word.trim().toLowerCase());
}

/** The words of the actions in a bit set. */
export function wordsOf(world: World, actions: number): string[] {
  return world.actions.filter((_, action) => actions & (1 << action));
}

// In binary, 1.15 × 100 falls just short of 115, and would round down a whole step.
const ROUNDING_SLACK = 1e-9;

/** The steps that an episode allows: the map's own budget unless a factor is given. */
export function budgetFor(map: ForageMap, world: World, factor: number | null = null): number {
  const steps = factor === null ? map.budget : Math.floor(factor * countOpenCells(map.rows) + ROUNDING_SLACK);
  return steps * world.budgetMultiple;
}
