import type { Knowledge } from "../../worlds/knowledge.js";
import { activated, type KnownTask } from "../../worlds/task-knowledge.js";
import type { Policy } from "./policy.js";
import { forEachMove, frontierRevisit, towardsFrontier } from "./routes.js";

/** The published planner gives up after this many states, and so must ours to match it. */
const MAX_STATES = 10_000;

/** Follows a shortest plan to the goal once the tasks found suffice, and until then is `frontier_revisit`. */
export function onlinePlanner(): Policy {
  let plan: number[] | undefined;
  let searchedWith = "";
  let activeAtSearch = 0;
  return (knowledge) => {
    const { found, active } = knowledge.tasks;
    if (!knowledge.tasks.suffice()) return frontierRevisit(knowledge);
    const known = `${countMoves(knowledge)} ${found.size}`;
    if (known !== searchedWith || (!plan && active.size !== activeAtSearch)) {
      plan = shortestPlan(knowledge);
      [searchedWith, activeAtSearch] = [known, active.size];
    }
    return plan?.pop() ?? frontierRevisit(knowledge);
  };
}

/** Sees every cell before it goes back for anything. */
export function sweepThenExploit(): Policy {
  const planner = onlinePlanner();
  return (knowledge) => towardsFrontier(knowledge) ?? planner(knowledge);
}

function countMoves(knowledge: Knowledge): number {
  let count = 0;
  for (let place = 0; place < knowledge.isFrontier.length; place++)
    forEachMove(knowledge, place, () => count++);
  return count;
}

/** A set of active tasks, and the places that the search has reached with it. */
interface Layer {
  active: ReadonlySet<string>;
  reached: Set<number>;
}

interface State {
  place: number;
  layer: Layer;
  via?: { from: State; action: number };
}

/** Breadth first over pairs of a place and the active tasks. The actions come last first. */
function shortestPlan(knowledge: Knowledge): number[] | undefined {
  const { tasks, here, topology } = knowledge;
  const tasksAt = new Map<number, KnownTask[]>();
  for (const task of tasks.found.values()) tasksAt.set(task.cell, [...(tasksAt.get(task.cell) ?? []), task]);
  const layers = new Map<string, Layer>();
  const enter = (layer: Layer, place: number): Layer => {
    const active = activated(tasksAt.get(place >> topology.placeBits) ?? [], layer.active);
    if (active === layer.active) return layer;
    const key = JSON.stringify([...active].sort());
    if (!layers.has(key)) layers.set(key, { active, reached: new Set() });
    return layers.get(key)!;
  };

  const states: State[] = [{ place: here, layer: { active: tasks.active, reached: new Set([here]) } }];
  let won: State | undefined;
  for (const from of states) {
    forEachMove(knowledge, from.place, (place, action) => {
      const layer = enter(from.layer, place);
      if (won || states.length >= MAX_STATES || layer.reached.has(place)) return;
      layer.reached.add(place);
      states.push({ place, layer, via: { from, action } });
      if (layer.active.has(tasks.goal)) won = states.at(-1);
    });
    if (won || states.length >= MAX_STATES) break;
  }
  if (!won) return undefined;
  const plan: number[] = [];
  for (let { via } = won; via; via = via.from.via) plan.push(via.action);
  return plan;
}
