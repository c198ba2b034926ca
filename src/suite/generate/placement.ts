import type { Layout } from "./layout.js";
import type { ExploitationLevel } from "./levels.js";
import type { Random } from "./random.js";
import type { TaskGraph } from "./task-graph.js";

/** Moves each task that has prerequisites near them (`low`) or far from them (`high`). */
export function placeTasks(
  layout: Layout,
  graph: TaskGraph,
  level: ExploitationLevel,
  random: Random,
): Layout {
  if (level === "medium") return layout;
  const { terrain, start } = layout;
  const cells = layout.cells.filter((_, task) => graph[task]!.length === 0);
  const candidates = random.shuffled(terrain.openCells());
  for (const alternatives of graph.slice(cells.length)) {
    const parents = [...new Set(alternatives.flat())].map((parent) => terrain.distancesFrom(cells[parent]!));
    const cost = (cell: number): number =>
      (level === "low" ? 1 : -1) * parents.reduce((sum, distances) => sum + distances[cell]!, 0);
    const free = candidates.filter((cell) => cell !== start && !cells.includes(cell));
    cells.push(free.reduce((best, cell) => (cost(cell) < cost(best) ? cell : best)));
  }
  return { ...layout, cells };
}
