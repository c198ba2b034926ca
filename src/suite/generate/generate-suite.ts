import type { ForageMap } from "../../worlds/map.js";
import { generateMap } from "./generate-map.js";
import type { Levels } from "./levels.js";

/** Every combination of these levels is a profile, and each profile gets `count` maps. */
export type SuitePlan = { [Control in keyof Levels]: readonly Levels[Control][] } & {
  count: number;
  seed: string;
};

/** Draws the maps one at a time, a profile after another. */
export function* generateSuite({ count, seed, ...levels }: SuitePlan): Generator<ForageMap> {
  for (const exploration of levels.exploration) {
    for (const exploitation of levels.exploitation) {
      for (const tasks of levels.tasks) {
        for (let index = 0; index < count; index++) {
          yield generateMap({ exploration, exploitation, tasks, seed, index });
        }
      }
    }
  }
}
