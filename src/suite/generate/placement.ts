import type { Layout } from "./layout.js";
import type { ExploitationLevel } from "./levels.js";
import type { Random } from "./random.js";
import type { TaskGraph } from "./task-graph.js";

/**
 * Sets how much going back a map forces. Each task that has prerequisites moves to the free cell with the
 * least (`low`) or the greatest (`high`) total walk to them. `medium` is the layout as it was drawn.
 */
export function placeTasks(
  layout: Layout,
  graph: TaskGraph,
  level: ExploitationLevel,
  random: Random,
): Layout {
  if (level === "medium") return layout;
  const { terrain, start } = layout;
  const sign = level === "low" ? 1 : -1;
  const cells = [...layout.cells];
  // Shuffled, so that ties favour no corner of the map.
  const free = new Set(random.shuffled(terrain.openCells()));
  for (const fixed of [start, ...cells.filter((_, task) => graph[task]!.length === 0)]) free.delete(fixed);

  graph.forEach((alternatives, task) => {
    const walks = [...new Set(alternatives.flat())].map((parent) => terrain.distancesFrom(cells[parent]!));
    if (walks.length === 0) return;
    const cost = (cell: number): number => sign * walks.reduce((sum, steps) => sum + steps[cell]!, 0);
    cells[task] = [...free].reduce((best, cell) => (cost(cell) < cost(best) ? cell : best));
    free.delete(cells[task]);
  });
  return { ...layout, cells };
}
