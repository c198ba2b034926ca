import type { Random } from "../../suite/generate/random.js";
import { DX, DY } from "../../worlds/grid/grid-knowledge.js";
import { type Knowledge, NOWHERE } from "../../worlds/knowledge.js";
import type { KnownTask } from "../../worlds/task-knowledge.js";
import type { Policy } from "./policy.js";
import {
  best,
  findRoutes,
  forEachMove,
  frontierRevisit,
  type Rank,
  type Route,
  readyRoutes,
  routesAsNearAs,
  towardsCell,
  towardsPlace,
  unlocksOf,
} from "./routes.js";

/** A ready task, or a frontier place. */
type Target = { task: KnownTask } | { task?: undefined; place: number };

/** Keeps to a random ready task. With none, it steps somewhere new at random, or else explores. */
export function randomRevisit(random: Random): Policy {
  let task: KnownTask | undefined;
  return (knowledge) => {
    const { ready } = knowledge.tasks;
    if (task?.state !== "ready") task = ready.length > 0 ? random.pick(ready) : undefined;
    if (task) return towardsCell(knowledge, task.cell) ?? frontierRevisit(knowledge);
    const intoNew: number[] = [];
    forEachMove(knowledge, knowledge.here, (to, action) => knowledge.isFrontier[to] && intoNew.push(action));
    return intoNew.length > 0 ? random.pick(intoNew) : frontierRevisit(knowledge);
  };
}

/** Keeps to the ready task that unlocks most, or with none to the nearest frontier. */
export function dependencyGreedy(): Policy {
  return committed((knowledge, held) => {
    if (held && (held.task || knowledge.tasks.readyByCell.size === 0)) return held;
    const most = Math.max(...knowledge.tasks.ready.map((task) => unlocksOf(knowledge, task)));
    const hasBest = ({ cell }: Route): boolean =>
      knowledge.tasks.readyByCell.get(cell)?.some((task) => unlocksOf(knowledge, task) === most) ?? false;
    const isFrontier = ({ place }: Route): boolean => knowledge.isFrontier[place] === 1;
    // Nothing beyond the nearest of the best can be chosen.
    const routes = routesAsNearAs(knowledge, knowledge.tasks.readyByCell.size > 0 ? hasBest : isFrontier);
    return (
      best(readyRoutes(knowledge, routes), ({ task, distance }) => [
        -unlocksOf(knowledge, task),
        distance,
        task.name,
      ]) ??
      best(frontiersOf(knowledge, routes), ({ cell, distance }) => [distance, ...knowledge.pointOf(cell)])
    );
  });
}

/** Keeps to whichever task or frontier promises most for its distance. */
export function balancedUtility(): Policy {
  return committed((knowledge, held) => {
    if (held) return held;
    const routes = findRoutes(knowledge);
    const rankOf = ({ task, cell, distance }: Route & Partial<Target>): Rank => {
      const gain = task ? unlocksOf(knowledge, task) : unknownAround(knowledge, cell);
      return [
        -(1 + gain) / (1 + distance),
        task ? 0 : 1,
        distance,
        task?.name ?? "",
        ...knowledge.pointOf(cell),
      ];
    };
    return best([...readyRoutes(knowledge, routes), ...frontiersOf(knowledge, routes)], rankOf);
  });
}

/** `choose` is offered the last target for as long as it has not been reached. A ready goal overrides it. */
function committed(choose: (knowledge: Knowledge, held: Target | undefined) => Target | undefined): Policy {
  let target: Target | undefined;
  return (knowledge) => {
    const { tasks, isFrontier } = knowledge;
    const isLeft = target && (target.task ? target.task.state === "ready" : isFrontier[target.place] === 1);
    target =
      tasks.readyGoalCell >= 0
        ? { task: tasks.found.get(tasks.goal)! }
        : choose(knowledge, isLeft ? target : undefined);
    const action =
      target &&
      (target.task ? towardsCell(knowledge, target.task.cell) : towardsPlace(knowledge, target.place));
    return action ?? frontierRevisit(knowledge);
  };
}

function frontiersOf({ isFrontier }: Knowledge, routes: readonly Route[]): Route[] {
  return routes.filter(({ place }) => isFrontier[place] === 1);
}

function unknownAround(knowledge: Knowledge, cell: number): number {
  const [x, y] = knowledge.pointOf(cell);
  return DX.filter((dx, direction) => {
    const neighbour = [x + dx, y + DY[direction]!] as const;
    return knowledge.cellAt(...neighbour) === NOWHERE && !knowledge.isKnownWall(...neighbour);
  }).length;
}
