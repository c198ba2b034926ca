import { byText } from "../../common/text.js";
import { DEFAULT_BUDGET_FACTOR, type ForageMap, MAP_FORMAT, type Task } from "../../worlds/map.js";
import { drawLayout, type Layout } from "./layout.js";
import { EXPLOITATION_LEVELS, GRID_SHAPES, type Levels } from "./levels.js";
import { placeTasks } from "./placement.js";
import { type Key, Random } from "./random.js";
import type { TaskGraph } from "./task-graph.js";

export interface Blueprint {
  id: string;
  graph: TaskGraph;
  /** One for each task of the graph. */
  names: readonly string[];
  profile: Levels;
  /** Seeds the grid and the placement. */
  key: Key;
}

/** Puts a task graph on a grid of its own. */
export function buildMap(blueprint: Blueprint): ForageMap {
  const { id, graph, names, profile } = blueprint;
  const layout = drawSolvableLayout(blueprint);
  const { terrain, start, cells } = layout;
  // Everything goes by name, so that no order gives away a task's depth.
  const tasks = graph.map((alternatives, task): [string, Task] => {
    const at = terrain.pointOf(cells[task]!);
    const needs = alternatives.map((group) => group.map((parent) => names[parent]!).sort(byText));
    return [names[task]!, needs.length > 0 ? { at, needs } : { at }];
  });
  return {
    format: MAP_FORMAT,
    id,
    rows: terrain.rows(),
    start: terrain.pointOf(start),
    goal: names.at(-1)!,
    tasks: Object.fromEntries(tasks.sort(([a], [b]) => byText(a, b))),
    budget: budgetOf(layout),
    profile,
  };
}

function budgetOf({ terrain }: Layout): number {
  return DEFAULT_BUDGET_FACTOR * terrain.openCells().length;
}

/** A grid is kept only if it can be won at every exploitation level, since the levels must share it. */
function drawSolvableLayout({ graph, profile, key }: Blueprint): Layout {
  const random = new Random([...key, "layout"]);
  for (;;) {
    const drawn = drawLayout(graph.length, GRID_SHAPES[profile.exploration], random);
    const placed = EXPLOITATION_LEVELS.map((level) => placeTasks(drawn, graph, level, random));
    if (placed.every((layout) => routeLength(layout, graph) <= budgetOf(layout))) {
      return placed[EXPLOITATION_LEVELS.indexOf(profile.exploitation)]!;
    }
  }
}

/** The steps of one route that wins: to the goal once it is ready, and until then to the nearest ready task. */
function routeLength({ terrain, start, cells }: Layout, graph: TaskGraph): number {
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
