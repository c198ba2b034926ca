import { Board } from "../worlds/board.js";
import type { World } from "../worlds/game.js";

/** The judge packs what it has found out about a place into one number, with a bit for each action. */
export const MAX_ACTIONS = 4;

const checked = new WeakSet<World>();

/**
 * The metric serves a world with at most four actions, in which no walk returns to its start in an odd
 * number of steps: the search for gain counts on every move leading into the next layer or an earlier one.
 * Beyond those limits it would give wrong verdicts in silence, so each world is tried once in an open room.
 */
export function assertMetricFits(world: World): void {
  if (checked.has(world)) return;
  if (world.actions.length > MAX_ACTIONS) {
    throw new Error(`The ${world.name} world has more than ${MAX_ACTIONS} actions`);
  }
  const tasks = { G: { at: [1, 1] as [number, number], needs: [["G"]] } };
  const room = new Board({ rows: ["..", ".."], start: [0, 0], goal: "G", tasks });
  const parities = new Map<string, number>();
  const walks: number[][] = [[]];
  for (const walk of walks) {
    const game = world.start(room, Number.POSITIVE_INFINITY);
    if (walk.some((action) => game.step(action).invalid)) continue;
    const pose = `${game.x} ${game.y} ${game.heading}`;
    if (!parities.has(pose)) {
      parities.set(pose, walk.length % 2);
      walks.push(...world.actions.map((_, action) => [...walk, action]));
    } else if (parities.get(pose) !== walk.length % 2) {
      throw new Error(`The ${world.name} world has a cycle of odd length`);
    }
  }
  checked.add(world);
}
