// What the server tells the page. The page's bundle takes only types from here.
import type { Condition } from "../../conditions/condition.js";
import type { Player } from "../../log/players.js";
import type { ErrorRates } from "../../metric/score.js";
import type { Scene } from "../../trace/scene.js";
import type { Step } from "../../trace/verdicts.js";
import type { Outcome, Status, WorldName } from "../../worlds/game.js";
import type { Point } from "../../worlds/map.js";
import type { Observation } from "../../worlds/observation.js";

export interface PlayerTotals {
  /** A baseline's row follows that of the player whose maps it played. */
  who: Player | "baseline";
  baseline?: string;
  episodes: number;
  successes: number;
  steps: number;
  /** Only with feedback. */
  rates?: ErrorRates;
}

/** The diagnosis of a map that has ended. */
export interface Debrief {
  findings: [label: string, text: string][];
  /** From the step after which the tasks found were enough to win: the cells walked, and the fewest that win. */
  finish?: { taken: Point[]; shortest: Point[] };
}

/** Steps in a row that the model made, and the cells that it walked. */
interface ModelSteps {
  first: number;
  last: number;
  cells: Point[];
}

export interface ViewState {
  session: string;
  /** Passed back as `since`, it makes asking again cheap. */
  version: string;
  world: WorldName;
  feedback: Condition["feedback"];
  /** The number of the episode shown, of how many have been handed out. */
  episode: number;
  episodes: number;
  open: number[];
  /** The episode in progress, or else the last. */
  current: number;
  /** The episode of the session's latest step. */
  lastPlayed?: number;
  remaining: number | null;
  status: Status;
  byHand: boolean;
  /** Whose map it is. One with no move is nobody's, unless the model asked for it after playing the one before. */
  player?: Player;
  /** Only on a map that a person has had a hand in. */
  modelSteps: ModelSteps[];
  latest: Observation;
  /** Why the latest step went nowhere. */
  invalid: Outcome["invalid"];
  scene: Scene;
  /** In a world with pictures: a PNG in base64. */
  picture?: string;
  /** Left out while the condition keeps them back. `latest` is the last hundred at most. */
  mistakes?: { count: number; latest: Step[] };
  /** Set when `scene` and `picture` are as they stood just before this error. */
  replayed?: Step;
  score?: ErrorRates;
  /** With `score`. */
  debrief?: Debrief;
  totals: PlayerTotals[];
}
