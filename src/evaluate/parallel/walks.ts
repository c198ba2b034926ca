import { type Playthrough, playActions } from "../../metric/playthrough.js";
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

export function playerOn(maps: readonly ForageMap[]): (walk: Walk) => Playthrough {
  const boards: Board[] = [];
  return ({ map, world: name, budget, actions, gaveUp }) => {
    const world = WORLDS[name];
    boards[map] ??= new Board(maps[map]!);
    return playActions({ world, board: boards[map], budget }, parseActions(world, actions), gaveUp);
  };
}
