import { Referee } from "../../src/metric/referee.js";
import { Board } from "../../src/worlds/board.js";
import type { World } from "../../src/worlds/game.js";
import { budgetFor } from "../../src/worlds/game.js";
import { GRID } from "../../src/worlds/grid/grid.js";
import { DX, DY } from "../../src/worlds/grid/grid-knowledge.js";
import { type Knowledge, NOWHERE } from "../../src/worlds/knowledge.js";
import type { ForageMap, Point } from "../../src/worlds/map.js";
import { walksFrom } from "./map-figures.js";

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

/** An order of tasks that ends at the goal within the budget, if there is one. Near tasks are tried first. */
function findWinningOrder(map: ForageMap, stepsTo: Record<string, (point: Point) => number>) {
  const extend = (order: string[], here: Point, stepsLeft: number): string[] | undefined => {
    if (stepsTo[map.goal]!(here) > stepsLeft) return undefined;
    if (order.at(-1) === map.goal) return order;
    const ready = Object.entries(map.tasks).filter(
      ([name, { needs = [[]] }]) =>
        !order.includes(name) && needs.some((group) => group.every((parent) => order.includes(parent))),
    );
    for (const [name, { at }] of ready.sort(([a], [b]) => stepsTo[a]!(here) - stepsTo[b]!(here))) {
      const found = extend([...order, name], at, stepsLeft - stepsTo[name]!(here));
      if (found) return found;
    }
    return undefined;
  };
  return extend([], map.start, map.budget);
}

/** Searches the whole map for a route that wins, and walks it under the real rules. Returns the game. */
export function playKnowingTheMap(map: ForageMap) {
  const stepsTo = Object.fromEntries(
    Object.entries(map.tasks).map(([name, { at }]) => [name, walksFrom(map, at)]),
  );
  const game = GRID.start(new Board(map), map.budget);
  for (const name of findWinningOrder(map, stepsTo) ?? []) {
    const distance = (dx = 0, dy = 0) => stepsTo[name]!([game.x + dx, game.y + dy]);
    while (game.status === "open" && distance() > 0) {
      game.step(DX.findIndex((dx, direction) => distance(dx, DY[direction]) < distance()));
    }
  }
  return game;
}
