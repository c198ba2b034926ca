import type { Knowledge } from "../../worlds/knowledge.js";
import type { TaskKnowledge } from "../../worlds/task-knowledge.js";
import { best, findRoutes, frontierRevisit, readyRoutes } from "./routes.js";

/** To the ready task that is fewest known links from the goal, or else the nearest frontier. */
export function goalRevisit(knowledge: Knowledge): number {
  if (knowledge.tasks.readyByCell.size === 0) return frontierRevisit(knowledge);
  const links = linksToGoal(knowledge.tasks);
  const choice = best(readyRoutes(knowledge, findRoutes(knowledge)), ({ task, distance }) => [
    links.get(task.name) ?? Number.POSITIVE_INFINITY,
    distance,
    task.name,
  ]);
  return choice?.firstAction ?? frontierRevisit(knowledge);
}

/** A found task tells of links both ways, so a chain may pass through tasks that were never seen. */
function linksToGoal({ found, goal }: TaskKnowledge): Map<string, number> {
  const tasks = [...found.values()];
  const links = new Map([[goal, 0]]);
  for (const [child, count] of links) {
    const parents = tasks.filter(({ unlocks }) => unlocks.includes(child)).map(({ name }) => name);
    for (const parent of [...parents, ...(found.get(child)?.needs.flat() ?? [])]) {
      if (!links.has(parent)) links.set(parent, count + 1);
    }
  }
  return links;
}
