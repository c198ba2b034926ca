import { byText } from "../../common/text.js";
import { GridKnowledge } from "../../worlds/grid/grid-knowledge.js";
import { type Knowledge, NOWHERE } from "../../worlds/knowledge.js";
import { Search, type SearchRules } from "../../worlds/search.js";
import type { KnownTask } from "../../worlds/task-knowledge.js";

/**
 * The published baselines break ties in the order left, down, up, right. Unlike the metric, they know an
 * edge only once they have stood at one end of it.
 */
const ON_GRID = { order: [2, 1, 0, 3], needsVisitedEnd: true };
const ELSEWHERE = { order: [0, 1, 2], needsVisitedEnd: false };

const rulesFor = (knowledge: Knowledge): SearchRules =>
  knowledge instanceof GridKnowledge ? ON_GRID : ELSEWHERE;
const search = new Search();

/** A shortest way from the agent to a place. */
export interface Route {
  place: number;
  cell: number;
  distance: number;
  firstAction: number;
}

/** Calls `visit` for each action from a place that is known to lead somewhere. */
export function forEachMove(
  knowledge: Knowledge,
  from: number,
  visit: (to: number, action: number) => void,
): void {
  const { next, isFrontier } = knowledge;
  const { order, needsVisitedEnd } = rulesFor(knowledge);
  for (const action of order) {
    const to = next[from * order.length + action]!;
    if (to !== NOWHERE && !(needsVisitedEnd && isFrontier[from] && isFrontier[to])) visit(to, action);
  }
}

export function legalActions(knowledge: Knowledge): number[] {
  const actions: number[] = [];
  forEachMove(knowledge, knowledge.here, (_, action) => actions.push(action));
  return actions;
}

/** The routes to the other known places, nearest first, up to the first that is `wanted`. */
export function findRoutes(knowledge: Knowledge, wanted?: (route: Route) => boolean): Route[] {
  const rules = rulesFor(knowledge);
  const routes: Route[] = [];
  search.from(knowledge, knowledge.here, rules);
  for (let place = search.nth(1); place !== NOWHERE; place = search.nth(routes.length + 1)) {
    routes.push({
      place,
      cell: place >> knowledge.topology.placeBits,
      distance: search.distanceTo(place),
      firstAction: firstActionTo(place, rules),
    });
    if (wanted?.(routes.at(-1)!)) break;
  }
  return routes;
}

/** The routes up to the first that is `wanted`, and all that are as short. */
export function routesAsNearAs(knowledge: Knowledge, wanted: (route: Route) => boolean): Route[] {
  let farthest = Number.POSITIVE_INFINITY;
  const routes = findRoutes(knowledge, (route) => {
    if (route.distance < farthest && wanted(route)) farthest = route.distance;
    return route.distance > farthest;
  });
  return routes.filter(({ distance }) => distance <= farthest);
}

/** The first action towards the nearest place that is `wanted`. It keeps no routes, as there may be very many. */
export function towards(
  knowledge: Knowledge,
  wanted: (spot: Pick<Route, "place" | "cell">) => boolean,
): number | undefined {
  const rules = rulesFor(knowledge);
  search.from(knowledge, knowledge.here, rules);
  for (let index = 1, place = search.nth(1); place !== NOWHERE; place = search.nth(++index)) {
    if (wanted({ place, cell: place >> knowledge.topology.placeBits })) return firstActionTo(place, rules);
  }
  return undefined;
}

function firstActionTo(place: number, { order }: SearchRules): number {
  const moves = search.firstMovesTo(place);
  return order.find((action) => moves & (1 << action))!;
}

export function towardsCell(knowledge: Knowledge, target: number): number | undefined {
  return towards(knowledge, ({ cell }) => cell === target);
}

export function towardsPlace(knowledge: Knowledge, target: number): number | undefined {
  return towards(knowledge, ({ place }) => place === target);
}

export function towardsFrontier(knowledge: Knowledge): number | undefined {
  return towards(knowledge, ({ place }) => knowledge.isFrontier[place] === 1);
}

function towardsReadyTask(knowledge: Knowledge): number | undefined {
  const { readyByCell } = knowledge.tasks;
  return readyByCell.size === 0 ? undefined : towards(knowledge, ({ cell }) => readyByCell.has(cell));
}

/** To the nearest ready task, or else the nearest frontier. A solvable map always has one of them. */
export function frontierRevisit(knowledge: Knowledge): number {
  return towardsReadyTask(knowledge) ?? towardsFrontier(knowledge) ?? legalActions(knowledge)[0] ?? 0;
}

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

interface TaskRoute extends Route {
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
