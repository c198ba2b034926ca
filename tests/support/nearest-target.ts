import { Referee } from "../../src/metric/referee.js";
import { Board } from "../../src/world/board.js";
import { budgetFor } from "../../src/world/budget.js";
import type { World } from "../../src/world/game.js";
import { type Knowledge, NOWHERE } from "../../src/world/knowledge.js";
import type { ForageMap } from "../../src/world/map.js";

/** The first action towards the goal if it is ready, else the nearest ready task, else the nearest frontier. */
function firstAction({ here, next, tasks, isFrontier, topology }: Knowledge, actionCount: number) {
  const isTarget = (place: number) => {
    const cell = place >> topology.placeBits;
    if (tasks.readyGoalCell >= 0) return cell === tasks.readyGoalCell;
    return tasks.readyByCell.size > 0 ? tasks.readyByCell.has(cell) : isFrontier[place] === 1;
  };
  const reachedBy = new Map<number, number | undefined>([[here, undefined]]);
  for (const [place, first] of reachedBy) {
    if (first !== undefined && isTarget(place)) return first;
    for (let action = 0; action < actionCount; action++) {
      const to = next[place * actionCount + action]!;
      if (to !== NOWHERE && !reachedBy.has(to)) reachedBy.set(to, first ?? action);
    }
  }
  throw new Error("An open episode has no target.");
}

/** Plays a map from observations alone, in either world, and returns the score. */
export function playNearestTarget(map: ForageMap, world: World) {
  const game = world.start(new Board(map), budgetFor(map, world));
  const referee = new Referee(game);
  while (game.status === "open") referee.step(firstAction(game.knowledge, world.actions.length));
  return referee.score();
}
