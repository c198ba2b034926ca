// Small agents with one flaw each. Each makes a function from a game to its next action.
import seedrandom from "seedrandom";
import { castRays } from "../../src/worlds/voxel/sight.js";

/** The first action of a shortest path to the nearest pose that is wanted, if there is one. */
function towards({ next, here }, isWanted) {
  const firstActions = new Map([[here, undefined]]);
  for (const [pose, first] of firstActions) {
    if (pose !== here && isWanted(pose)) return first;
    for (let action = 0; action < 3; action++) {
      const to = next[pose * 3 + action];
      if (to >= 0 && !firstActions.has(to)) firstActions.set(to, first ?? action);
    }
  }
}

const toFrontier = (knowledge) => towards(knowledge, (pose) => knowledge.isFrontier[pose] === 1);

function isReadyAt({ tasks }, pose) {
  return tasks.readyGoalCell >= 0 ? pose >> 2 === tasks.readyGoalCell : tasks.readyByCell.has(pose >> 2);
}

export const nearestTarget =
  () =>
  ({ knowledge }) =>
    towards(
      knowledge,
      (pose) =>
        isReadyAt(knowledge, pose) || (knowledge.tasks.readyGoalCell < 0 && knowledge.isFrontier[pose] === 1),
    );

/** Goes straight to each ready task, but takes any cell that it has not seen lately for a new one. */
export function forgetsCells() {
  const lastSeen = new Map();
  return ({ knowledge, steps }) => {
    const inSight = (pose) => {
      const cells = [];
      castRays(...knowledge.pointOf(pose >> 2), pose & 3, (x, y) => {
        cells.push(`${x},${y}`);
        return knowledge.cellAt(x, y) >= 0;
      });
      return cells;
    };
    for (const cell of inSight(knowledge.here)) lastSeen.set(cell, steps);
    const looksNew = (cell) => !lastSeen.has(cell) || steps - lastSeen.get(cell) > 12;
    return (
      towards(knowledge, (pose) => isReadyAt(knowledge, pose)) ??
      towards(knowledge, (pose) => inSight(pose).some(looksNew)) ??
      toFrontier(knowledge)
    );
  };
}

/** Explores without a fault, but never remembers where a task was: when all is seen, it wanders. */
export function forgetsTasks() {
  const random = seedrandom("wander");
  return ({ knowledge }) => toFrontier(knowledge) ?? Math.floor(random() * 3);
}
