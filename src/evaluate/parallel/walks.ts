import { type Playthrough, playActions, scoreActions } from "../../metric/playthrough.js";
import type { Score } from "../../metric/score.js";
import { parseActions } from "../../suite/actions.js";
import { Board } from "../../worlds/board.js";
import type { WorldName } from "../../worlds/game.js";
import type { ForageMap } from "../../worlds/map.js";
import { WORLDS } from "../../worlds/registry.js";

/** A checked trajectory, as plain data for any thread. */
export interface Walk {
  /** Its map's place in the suite. */
  map: number;
  world: WorldName;
  budget: number;
  /** As they were given, which is far smaller than their play. */
  actions: unknown;
  gaveUp: boolean;
}

interface Walker {
  play(walk: Walk): Playthrough;
  /** The same as the play's score, and quicker, since it keeps no actions. */
  score(walk: Walk): Score;
}

export function walkerOn(maps: readonly ForageMap[]): Walker {
  const boards: Board[] = [];
  const boardOf = (map: number): Board => {
    boards[map] ??= new Board(maps[map]!);
    return boards[map];
  };
  const startOf = ({ map, world, budget }: Walk) => ({ world: WORLDS[world], board: boardOf(map), budget });
  const actionsOf = ({ world, actions }: Walk): number[] => parseActions(WORLDS[world], actions);
  return {
    play: (walk) => playActions(startOf(walk), actionsOf(walk), walk.gaveUp),
    score: (walk) => scoreActions(startOf(walk), actionsOf(walk), walk.gaveUp),
  };
}
