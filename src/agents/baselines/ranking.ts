import { byText } from "../../common/text.js";
import type { Knowledge } from "../../worlds/knowledge.js";
import type { KnownTask } from "../../worlds/task-knowledge.js";
import type { Route } from "./routes.js";

/** Compared item by item, and the least wins. */
export type Rank = readonly (number | string)[];

export function best<Item>(items: readonly Item[], rankOf: (item: Item) => Rank): Item | undefined {
  let found: { item: Item; rank: Rank } | undefined;
  for (const item of items) {
    const rank = rankOf(item);
    if (!found || isBefore(rank, found.rank)) found = { item, rank };
  }
  return found?.item;
}

function isBefore(a: Rank, b: Rank): boolean {
  const index = a.findIndex((value, at) => value !== b[at]);
  const [ours, theirs] = [a[index], b[index]];
  return typeof ours === "string" ? byText(ours, theirs as string) < 0 : ours! < (theirs as number);
}

export interface TaskRoute extends Route {
  task: KnownTask;
}

/** The ready tasks that can be reached, each with the shortest of the routes to it. */
export function readyRoutes({ tasks }: Knowledge, routes: readonly Route[]): TaskRoute[] {
  return tasks.ready.flatMap((task) => {
    const route = routes.find(({ cell }) => cell === task.cell);
    return route ? [{ ...route, task }] : [];
  });
}

/** How many waiting tasks this one's activation would make ready. */
export function unlocksOf({ tasks }: Knowledge, { name, unlocks }: KnownTask): number {
  const wouldBeMet = (group: string[]): boolean =>
    group.every((need) => need === name || tasks.active.has(need));
  return unlocks.filter((child) => {
    const task = tasks.found.get(child);
    return task?.state === "waiting" && task.needs.some(wouldBeMet);
  }).length;
}
