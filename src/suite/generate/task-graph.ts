import type { GraphShape } from "./levels.js";
import type { Random } from "./random.js";

/** Each task's alternatives, as lists of earlier tasks' numbers. The goal is the last task. */
export type TaskGraph = readonly (readonly (readonly number[])[])[];

/** 1 / e, written out because `Math.exp` may round differently from one engine to the next. */
const SKIPPED_LAYER_WEIGHT = 0.36787944117144233;

export function drawTaskGraph(shape: GraphShape, random: Random): TaskGraph {
  const graph: number[][][] = [];
  /** How likely each task of the finished layers is to be drawn as a prerequisite. */
  let weights: number[] = [];
  const sizes = drawLayerSizes(shape, random);
  for (const size of sizes) {
    for (let count = 0; count < size; count++) graph.push(drawAlternatives(shape, weights, random));
    weights = [...weights.map((weight) => weight * SKIPPED_LAYER_WEIGHT), ...Array(size).fill(1)];
  }
  return [...graph, [drawGoalNeeds(graph, sizes.at(-1)!, shape, random)]];
}

/** The layers below the goal. None is larger than the one before it. */
function drawLayerSizes({ tasks, roots, depth: [least, most] }: GraphShape, random: Random): number[] {
  const depthWeights = Array.from({ length: most - least + 1 }, (_, rank) => 1 / ((rank + 1) * (rank + 1)));
  const depth = least + random.weighted(depthWeights);
  const sizes: number[] = [roots, ...Array(depth - 1).fill(1)];
  for (let spare = tasks - roots - depth; spare > 0; spare--) {
    const weights = sizes.map((size, layer) => (layer > 0 && size < sizes[layer - 1]! ? 1 / (layer + 1) : 0));
    sizes[random.weighted(weights)]! += 1;
  }
  return sizes;
}

function drawAlternatives(shape: GraphShape, weights: readonly number[], random: Random): number[][] {
  if (weights.length === 0) return [];
  const drawParents = (): number[] => {
    const left = [...weights];
    const parents = Array.from({ length: random.between(1, Math.min(shape.parents, left.length)) }, () => {
      const parent = random.weighted(left);
      left[parent] = 0;
      return parent;
    });
    return parents.sort((a, b) => a - b);
  };
  const first = drawParents();
  if (!random.chance(shape.twoWays)) return [first];
  let second = drawParents();
  while (second.join() === first.join()) second = drawParents();
  return [first, second];
}

/** Some tasks of the top layer, and every task that does not lead to one of them. */
function drawGoalNeeds(graph: TaskGraph, topSize: number, shape: GraphShape, random: Random): number[] {
  const ancestors: Set<number>[] = [];
  for (const alternatives of graph) {
    ancestors.push(new Set(alternatives.flat().flatMap((parent) => [parent, ...ancestors[parent]!])));
  }
  const tasks = [...graph.keys()];
  const chosen = tasks
    .slice(-topSize)
    .sort((a, b) => ancestors[b]!.size - ancestors[a]!.size || a - b)
    .slice(0, random.between(1, Math.min(shape.parents, topSize)));
  return tasks.filter((task) => !chosen.some((top) => ancestors[top]!.has(task)));
}
