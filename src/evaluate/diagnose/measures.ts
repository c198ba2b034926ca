import type { Play } from "../../metric/playthrough.js";
import { isProgress } from "../../metric/targets.js";
import { UNKNOWN_ACTION } from "../../worlds/game.js";
import { NOWHERE } from "../../worlds/knowledge.js";
import { Search } from "../../worlds/search.js";
import type { Stage, StepFigure } from "./causes.js";
import { type Finish, shortestFinish } from "./shortest-finish.js";

/** Where an episode's steps went. These are exact, in either world. */
export interface Measures {
  /** The first step after which the tasks found could activate the goal. Null if they never could. */
  search_steps: number | null;
  /** The steps taken after that. */
  finish_steps: number | null;
  /** The fewest that would then have won, over what was then known. Null also past the search's cap. */
  shortest_finish: number | null;
  /** Steps beyond the shortest known way from each progress to the next, and from the last to the end. */
  detour_steps: number;
  /** Null for a success. */
  stage: Stage | null;
}

const search = new Search();

/** `finish` is the route behind `shortest_finish`. It begins after step `search_steps`. */
export function measure({ world, board, budget, actions }: Play): { measures: Measures; finish?: Finish } {
  const game = world.start(board, budget);
  const { knowledge } = game;
  let searchSteps: number | null = null;
  let finish: Finish | undefined;
  const noteDiscovery = (): void => {
    if (searchSteps !== null || !knowledge.tasks.suffice()) return;
    searchSteps = game.steps;
    finish = shortestFinish(knowledge);
  };

  // Only progress changes what is known, so just before it, knowledge is still that of the piece's start.
  let pieceStart = knowledge.here;
  let directSteps = 0;
  const endPiece = (end: number): void => {
    directSteps += search.from(knowledge, pieceStart).distanceTo(end);
    pieceStart = end;
  };

  noteDiscovery();
  for (const action of actions) {
    const to =
      action === UNKNOWN_ACTION ? NOWHERE : knowledge.next[knowledge.here * world.actions.length + action]!;
    if (to !== NOWHERE && isProgress(knowledge, to)) endPiece(to);
    if (game.step(action).discovered.length > 0) noteDiscovery();
  }
  endPiece(knowledge.here);

  let stage: Stage | null = searchSteps === null ? "undiscovered" : "unfinished";
  if (knowledge.tasks.readyGoalCell >= 0) stage = "unreached";
  const measures = {
    search_steps: searchSteps,
    finish_steps: searchSteps === null ? null : game.steps - searchSteps,
    shortest_finish: finish?.actions.length ?? null,
    detour_steps: game.steps - directSteps,
    stage: game.status === "success" ? null : stage,
  };
  return { measures, finish };
}

/** The measures of a scored episode. A win that was ruled out, as a tainted one is, had its goal ready. */
export function measuresOf(play: Play, { success }: { success: boolean }): Measures {
  const { measures } = measure(play);
  return { ...measures, stage: measures.stage ?? (success ? null : "unreached") };
}

/** A failure has no excess: its finish was cut short, and quitting would look efficient. */
export function stepFigureOf(figure: StepFigure, measures: Measures): number | null {
  if (figure !== "excess_finish") return measures[figure];
  const { stage, finish_steps: taken, shortest_finish: fewest } = measures;
  return stage === null && fewest !== null ? taken! - fewest : null;
}
