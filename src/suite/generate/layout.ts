import type { Point } from "../../worlds/map.js";
import type { GridShape } from "./levels.js";
import type { Random } from "./random.js";
import { Terrain } from "./terrain.js";

/** A grid, and where the start and each task stand on it. */
export interface Layout {
  terrain: Terrain;
  start: number;
  cells: readonly number[];
}

const SHORTEST_SIDE = 3;
const SHUFFLES_FOR_EACH_SIZE = 32;
const LONGEST_FAVOURED_RUN = 3;
const CHANCE_TO_RUN_ON = 0.65;
/** For each width, the cells that a corridor opens to either side of its line. */
const OFFSETS_BY_WIDTH = [[0], [0, 1], [-1, 0, 1]];

/** The benchmark's grid: spaced-out tasks, joined by a closed tour of corridors. */
export function drawLayout(taskCount: number, shape: GridShape, random: Random): Layout {
  const { terrain, sites } = scatterSites(taskCount, shape, random);
  const [start, ...taskSites] = sites as [Point, ...Point[]];
  const dig = (line: readonly Point[]): void => {
    const offsets = OFFSETS_BY_WIDTH[random.weighted(shape.widthChances)]!;
    for (const [x, y] of line)
      for (const dx of offsets) for (const dy of offsets) terrain.open([x + dx, y + dy]);
  };

  const tour = random.shuffled(taskSites);
  let line = [tour[0]!];
  for (const target of [...tour.slice(1), tour[0]!]) {
    line = staircase(retrace(line, target), target, random);
    dig(line);
  }
  dig(staircase([start], tour[0]!, random));
  const cells = random.shuffled(taskSites).map((site) => terrain.cellOf(site));
  return { terrain, start: terrain.cellOf(start), cells };
}

/** Finds room for the start and the tasks, and grows the grid while there is none. */
function scatterSites(
  taskCount: number,
  { density, widthChances }: GridShape,
  random: Random,
): { terrain: Terrain; sites: Point[] } {
  const area = Math.ceil(taskCount / density);
  const side = Math.ceil(Math.sqrt(area));
  let width = Math.max(SHORTEST_SIDE, Math.ceil(area / side));
  let height = Math.max(SHORTEST_SIDE, side);
  const gap = Math.max(2, widthChances.length);
  for (;;) {
    const terrain = new Terrain(width, height);
    const points = Array.from({ length: width * height }, (_, cell) => terrain.pointOf(cell));
    for (let shuffle = 0; shuffle < SHUFFLES_FOR_EACH_SIZE; shuffle++) {
      const sites: Point[] = [];
      for (const [x, y] of random.shuffled(points)) {
        if (sites.some((site) => Math.abs(site[0] - x) < gap && Math.abs(site[1] - y) < gap)) continue;
        if (sites.push([x, y]) > taskCount) return { terrain, sites };
      }
    }
    if (width <= height) width += 1;
    else height += 1;
  }
}

/** Walks back along a line for as long as that nears the target. */
function retrace(line: readonly Point[], [targetX, targetY]: Point): Point[] {
  const distance = ([x, y]: Point): number => Math.abs(targetX - x) + Math.abs(targetY - y);
  const back = [...line].reverse();
  const turn = back.findIndex((point, index) => index > 0 && distance(point) > distance(back[index - 1]!));
  return turn === -1 ? back : back.slice(0, turn);
}

/** Continues a line to the target by a shortest way that favours short straight runs. */
function staircase(begun: readonly Point[], target: Point, random: Random): Point[] {
  const line = [...begun];
  let [axis, run, runLimit] = [-1, 0, 0];
  for (;;) {
    const point: Point = [...line.at(-1)!];
    const left = [Math.abs(target[0] - point[0]), Math.abs(target[1] - point[1])];
    if (left[0] === 0 && left[1] === 0) return line;
    const runsOn = run < runLimit && left[axis]! > 0 && random.chance(CHANCE_TO_RUN_ON);
    const next = runsOn ? axis : random.weighted(left);
    if (next !== axis) [axis, run, runLimit] = [next, 0, random.between(1, LONGEST_FAVOURED_RUN)];
    run += 1;
    point[axis]! += Math.sign(target[axis]! - point[axis]!);
    line.push(point);
  }
}
