import type { Knowledge } from "../../worlds/knowledge.js";
import type { Point } from "../../worlds/map.js";
import { Search } from "../../worlds/search.js";
import type { KnownTask } from "../../worlds/task-knowledge.js";

/** Ten tasks, as in `standard`, have at most 10 × 2⁹ states, or four times that with headings. */
const MAX_FINISH_STATES = 100_000;
/** A state's key holds its stop in the low bits: 256 tasks of four places each, and the start. */
const STOP_BITS = 11n;

/** A way to win in the fewest steps. */
export interface Finish {
  actions: number[];
  /** The cell at the start and after each action, in the coordinates of the agent's knowledge. */
  cells: Point[];
  /** The tasks that it makes for, in order. The last is the goal. */
  tasks: string[];
}

/** A task that is still to do, with itself and its alternatives as sets of bits. */
interface Needed {
  task: KnownTask;
  bit: bigint;
  alternatives: bigint[];
}

interface State {
  /** An index into the stops. */
  stop: number;
  active: bigint;
  steps: number;
  via?: { from: State; task: KnownTask };
}

const search = new Search();

/**
 * The fewest steps that win over what is known: Dijkstra's search over (task, active set). A task that is
 * passed on the way only helps, and the order that makes for it is searched too. Undefined if nothing
 * known wins, or past `MAX_FINISH_STATES`.
 */
export function shortestFinish(knowledge: Knowledge): Finish | undefined {
  const { tasks, here, topology } = knowledge;
  if (tasks.active.has(tasks.goal)) return routeTo(knowledge, [here], { stop: 0, active: 0n, steps: 0 });
  const needed = neededTasks(knowledge);
  const placesEach = 1 << topology.placeBits;
  const placesOf = ({ task }: Needed): number[] =>
    Array.from({ length: placesEach }, (_, heading) => task.cell * placesEach + heading);
  const stops = [...needed.flatMap(placesOf), here];
  const distances: number[][] = [];
  const distancesFrom = (stop: number): number[] => {
    search.from(knowledge, stops[stop]!);
    return stops.map((place) => search.distanceTo(place));
  };

  const fewest = new Map<bigint, number>();
  const keyOf = (stop: number, active: bigint): bigint => (active << STOP_BITS) | BigInt(stop);
  const bySteps: State[][] = [[{ stop: stops.length - 1, active: 0n, steps: 0 }]];
  for (const states of bySteps) {
    for (const from of states ?? []) {
      if (from.via?.task.name === tasks.goal) return routeTo(knowledge, stops, from);
      if (fewest.get(keyOf(from.stop, from.active))! < from.steps) continue;
      if (fewest.size > MAX_FINISH_STATES) return undefined;
      distances[from.stop] ??= distancesFrom(from.stop);
      for (const [index, { task, bit, alternatives }] of needed.entries()) {
        if (from.active & bit || !alternatives.some((all) => (from.active & all) === all)) continue;
        const active = from.active | bit;
        for (let stop = index * placesEach; stop < (index + 1) * placesEach; stop++) {
          const distance = distances[from.stop]![stop]!;
          const [steps, key] = [from.steps + distance, keyOf(stop, active)];
          if (distance < 0 || fewest.get(key)! <= steps) continue;
          fewest.set(key, steps);
          bySteps[steps] ??= [];
          bySteps[steps].push({ stop, active, steps, via: { from, task } });
        }
      }
    }
  }
  return undefined;
}

/** The goal, and the found tasks that are not active and could bring it nearer. */
function neededTasks({ tasks }: Knowledge): Needed[] {
  const bits = new Map(tasks.found.has(tasks.goal) ? [[tasks.goal, 1n]] : []);
  const bitOf = (name: string): bigint => {
    if (tasks.active.has(name)) return 0n;
    if (!bits.has(name)) bits.set(name, 1n << BigInt(bits.size));
    return bits.get(name)!;
  };
  const needed: Needed[] = [];
  // The map grows while it is walked.
  for (const [name, bit] of bits) {
    const task = tasks.found.get(name)!;
    const groups =
      task.state === "ready" ? [[]] : task.needs.filter((all) => all.every((need) => tasks.found.has(need)));
    needed.push({
      task,
      bit,
      alternatives: groups.map((all) => all.reduce((set, need) => set | bitOf(need), 0n)),
    });
  }
  return needed;
}

function routeTo(knowledge: Knowledge, stops: readonly number[], end: State): Finish {
  const { next, here, topology } = knowledge;
  const [legs, tasks]: [number[][], string[]] = [[], []];
  for (let state = end; state.via; state = state.via.from) {
    legs.unshift(search.from(knowledge, stops[state.via.from.stop]!).actionsTo(stops[state.stop]!));
    tasks.unshift(state.via.task.name);
  }
  const actions = legs.flat();
  const places = [here];
  for (const action of actions) places.push(next[places.at(-1)! * topology.reverse.length + action]!);
  return { actions, cells: places.map((place) => knowledge.pointOf(place >> topology.placeBits)), tasks };
}
