import type { Layout } from "./layout.js";
import type { TaskGraph } from "./task-graph.js";

/** The steps of one route that wins: to the goal once it is ready, and until then to the nearest ready task. */
export function routeLength({ terrain, start, cells }: Layout, graph: TaskGraph): number {
  const goal = graph.length - 1;
  const active = new Set<number>();
  const isReady = (task: number): boolean =>
    !active.has(task) &&
    (graph[task]!.length === 0 || graph[task]!.some((group) => group.every((parent) => active.has(parent))));
  let [here, steps] = [start, 0];
  while (!active.has(goal)) {
    const distances = terrain.distancesFrom(here);
    const distanceTo = (task: number): number => distances[cells[task]!]!;
    const ready = isReady(goal) ? [goal] : [...graph.keys()].filter(isReady);
    const next = ready.reduce((best, task) => (distanceTo(task) < distanceTo(best) ? task : best));
    steps += distanceTo(next);
    here = cells[next]!;
    active.add(next);
  }
  return steps;
}
