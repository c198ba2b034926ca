import { InputError } from "../../common/errors.js";
import type { ForageMap } from "../../worlds/map.js";
import { namelessHash } from "../identity.js";
import { DEFAULT_SEED, type GenerateOptions, generateMap } from "./generate-map.js";

const MAX_REDRAWS = 1000;

/**
 * A `generateMap` that gives none of these maps, task names aside. Such a map is drawn again from a seed
 * made of its own, so every other map stays as it was, and the same options still give the same map.
 */
export function generatorExcluding(maps: readonly ForageMap[]): typeof generateMap {
  if (maps.length === 0) return generateMap;
  const excluded = new Set(maps.map(namelessHash));
  return (options: GenerateOptions = {}) => {
    const first = generateMap(options);
    let map = first;
    for (let redraw = 1; excluded.has(namelessHash(map)); redraw++) {
      if (redraw > MAX_REDRAWS) {
        throw new InputError(
          `--exclude leaves no map in place of ${first.id}: ${MAX_REDRAWS} more draws were all excluded. Use higher levels.`,
        );
      }
      map = generateMap({ ...options, seed: `${options.seed ?? DEFAULT_SEED}.redraw${redraw}` });
    }
    return map;
  };
}
