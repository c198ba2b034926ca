import type { World } from "./game.js";
import { countOpenCells, type ForageMap } from "./map.js";

// In binary, 1.15 × 100 falls just short of 115, and would round down a whole step.
const ROUNDING_SLACK = 1e-9;

/** The steps that an episode allows: the map's own budget unless a factor is given. */
export function budgetFor(map: ForageMap, world: World, factor: number | null = null): number {
  const steps = factor === null ? map.budget : Math.floor(factor * countOpenCells(map.rows) + ROUNDING_SLACK);
  return steps * world.budgetMultiple;
}
