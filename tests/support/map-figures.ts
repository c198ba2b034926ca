import { mean } from "simple-statistics";
import { type ForageMap, isOpenAt, type Point } from "../../src/worlds/map.js";

// Worked out from the finished map alone, so that none of the generator's code checks itself.

function openNeighbours({ rows }: ForageMap, [x, y]: Point): Point[] {
  const around: Point[] = [
    [x, y + 1],
    [x, y - 1],
    [x - 1, y],
    [x + 1, y],
  ];
  return around.filter((point) => isOpenAt(rows, ...point));
}

/** The steps of the shortest walk from `origin` to any open cell. */
export function walksFrom(map: ForageMap, origin: Point) {
  const key = ([x, y]: Point) => x * 256 + y;
  const steps = new Map([[key(origin), 0]]);
  const queue = [origin];
  for (const point of queue) {
    for (const next of openNeighbours(map, point)) {
      if (steps.has(key(next))) continue;
      steps.set(key(next), steps.get(key(point))! + 1);
      queue.push(next);
    }
  }
  return (point: Point) => steps.get(key(point))!;
}

export const parentsOf = (map: ForageMap, name: string) => [...new Set(map.tasks[name]!.needs?.flat())];

/** The figures that the benchmark's authors publish for their maps, under their names. */
export function figuresOf(map: ForageMap) {
  const open = map.rows.flatMap((row, top) =>
    [...row].flatMap((cell, x): Point[] => (cell === "." ? [[x, map.rows.length - 1 - top]] : [])),
  );
  const degrees = open.map((point) => openNeighbours(map, point).length);
  const tasks = Object.values(map.tasks);
  const pairDistances = tasks.flatMap(({ at }, index) => {
    const stepsTo = walksFrom(map, at);
    return tasks.slice(0, index).map((other) => stepsTo(other.at));
  });
  const depthOf = (name: string): number => Math.max(-1, ...parentsOf(map, name).map(depthOf)) + 1;
  return {
    open_cells: open.length,
    cycle_rank: degrees.reduce((sum, degree) => sum + degree) / 2 - open.length + 1,
    task_pair_distance: mean(pairDistances),
    dag_depth: depthOf(map.goal),
    dead_ends: degrees.filter((degree) => degree === 1).length,
    junctions: degrees.filter((degree) => degree >= 3).length,
    start_goal_distance: walksFrom(map, map.start)(map.tasks[map.goal]!.at),
    dependency_edges: Object.keys(map.tasks).flatMap((name) => parentsOf(map, name)).length,
    and_groups: tasks.flatMap(({ needs = [] }) => needs).filter((group) => group.length > 1).length,
    or_tasks: tasks.filter(({ needs = [] }) => needs.length > 1).length,
  };
}
