import type { ForageMap } from "../worlds/map.js";
import { generateMap } from "./generate/generate-map.js";
import type { ExplorationLevel, TaskLevel } from "./generate/levels.js";

/** Raised whenever a seed would give other fresh maps. Logs record it. */
export const GENERATOR_VERSION = 1;

/** From about a dozen open cells to the benchmark's largest profile. */
const STAGES: readonly [ExplorationLevel, TaskLevel][] = [
  ["lower", "easy"],
  ["low", "easy"],
  ["lower", "medium"],
  ["low", "medium"],
  ["medium", "medium"],
  ["medium", "hard"],
  ["high", "hard"],
  ["high", "harder"],
  ["higher", "harder"],
];
const MAPS_IN_A_STAGE = 3;

/** The map at `index`, from 0, of a suite with no end. Maps grow by stages, and then stay at the last. */
export function freshMap(seed: string, index: number, generate = generateMap): ForageMap {
  const [exploration, tasks] = STAGES[Math.min(Math.floor(index / MAPS_IN_A_STAGE), STAGES.length - 1)]!;
  // The prefix keeps `--seed standard` from serving a shipped map as a fresh one.
  return generate({ exploration, tasks, seed: `fresh-${seed}`, index });
}
