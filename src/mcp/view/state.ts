// What the server tells the page. The page's bundle takes only types from here.
import type { ErrorRates } from "../../metric/score.js";
import type { Scene } from "../../trace/scene.js";
import type { Step } from "../../trace/verdicts.js";
import type { Status, WorldName } from "../../worlds/game.js";
import type { Observation } from "../../worlds/observation.js";

export interface Totals {
  /** A baseline's row follows that of the player whose maps it played. */
  who: "human" | "agent" | "baseline";
  baseline?: string;
  episodes: number;
  successes: number;
  steps: number;
  /** Only with feedback. */
  rates?: ErrorRates;
}

export interface ViewState {
  session: string;
  /** Passed back as `since`, it makes asking again cheap. */
  version: string;
  world: WorldName;
  /** The number of the episode shown, of how many have been handed out. */
  episode: number;
  episodes: number;
  open: number[];
  remaining: number | null;
  status: Status;
  byHand: boolean;
  latest: Observation;
  scene: Scene;
  /** In a world with pictures: a PNG in base64. */
  picture?: string;
  /** Left out while the condition keeps them back. `latest` is the last hundred at most. */
  mistakes?: { count: number; latest: Step[] };
  /** Set when `scene` and `picture` are as they stood just before this error. */
  replayed?: Step;
  score?: ErrorRates;
  totals: Totals[];
}
