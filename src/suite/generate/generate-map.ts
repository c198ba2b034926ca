import { digest } from "../../common/digest.js";
import { InputError } from "../../common/errors.js";
import { choose } from "../../common/flag-values.js";
import { isObject } from "../../common/json.js";
import { didYouMean, listed, quote } from "../../common/text.js";
import type { ForageMap } from "../../worlds/map.js";
import { buildMap } from "./build-map.js";
import {
  DEFAULT_LEVEL,
  EXPLOITATION_LEVELS,
  EXPLORATION_LEVELS,
  type ExploitationLevel,
  type ExplorationLevel,
  GRAPH_SHAPES,
  type Levels,
  TASK_LEVELS,
  type TaskLevel,
} from "./levels.js";
import { Random } from "./random.js";
import { drawTaskGraph } from "./task-graph.js";

/** Editors offer the known levels, and text from elsewhere is accepted and checked when it is used. */
type Level<Known extends string> = Known | (string & {});

/** What {@link generateMap} draws. Levels may be in any letter case. */
export interface GenerateOptions {
  /** How much ground there is to search, from `lower` to `extreme`. Default: `medium`. */
  exploration?: Level<ExplorationLevel>;
  /** How far tasks lie from their prerequisites: `low`, `medium` or `high`. Default: `medium`. */
  exploitation?: Level<ExploitationLevel>;
  /** The size of the task graph, from `easier` to `extreme`. Default: `medium`. */
  tasks?: Level<TaskLevel>;
  /** `7` and `"7"` are the same seed. Default: 0. */
  seed?: number | string;
  /** Which of the seed's maps, counted from 0. Default: 0. */
  index?: number;
}

export const DEFAULT_SEED = "0";
const OPTION_NAMES = ["exploration", "exploitation", "tasks", "seed", "index"];
const NAME_LENGTH = 4;
/** Without I, O, 0 and 1, which are easily confused. */
const NAME_CHARACTERS = [..."ABCDEFGHJKLMNPQRSTUVWXYZ23456789"];

/**
 * Draws a map that can be won within its budget. The same options give the same map on every machine:
 * the one that `forage generate` writes at that `index` for those levels and that seed.
 *
 * @example
 * ```ts
 * const map = generateMap({ exploration: "high", tasks: "hard", seed: 7 });
 * ```
 * @throws If an option or a level is unknown, or the seed or the index is not valid.
 */
export function generateMap(options: GenerateOptions = {}): ForageMap {
  const { seed, index, ...profile } = checkOptions(options);
  const { exploration, exploitation, tasks } = profile;
  // Each part is seeded only by what it depends on, so changing one level leaves the rest alone.
  const graph = drawTaskGraph(GRAPH_SHAPES[tasks], new Random([seed, index, tasks, "graph"]));
  const key = [seed, index, tasks, exploration];
  const seedLabel = /^[\w.-]{1,32}$/.test(seed) ? seed : digest(seed);
  return buildMap({
    id: `${exploration}-${exploitation}-${tasks}-${seedLabel}-${index}`,
    graph,
    names: drawNames(graph.length, new Random([...key, "names"])),
    profile,
    key,
  });
}

function checkOptions(options: GenerateOptions): Levels & { seed: string; index: number } {
  if (!isObject(options as unknown)) {
    throw new InputError(`The options must be an object such as { seed: 7 }, not ${quote(options)}.`);
  }
  const stranger = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (stranger !== undefined) {
    throw new InputError(
      `There is no option ${quote(stranger)}.${didYouMean(stranger, OPTION_NAMES)} Use ${listed(OPTION_NAMES, "or")}.`,
    );
  }
  const { exploration, exploitation, tasks, seed = DEFAULT_SEED, index = 0 } = options;
  if (typeof seed !== "string" && !Number.isFinite(seed)) {
    throw new InputError(`"seed" must be text or a finite number, not ${quote(seed)}.`);
  }
  if (!Number.isSafeInteger(index) || index < 0) {
    throw new InputError(`"index" must be a whole number from 0, not ${quote(index)}.`);
  }
  return {
    exploration: choose('"exploration"', String(exploration ?? DEFAULT_LEVEL), EXPLORATION_LEVELS),
    exploitation: choose('"exploitation"', String(exploitation ?? DEFAULT_LEVEL), EXPLOITATION_LEVELS),
    tasks: choose('"tasks"', String(tasks ?? DEFAULT_LEVEL), TASK_LEVELS),
    seed: String(seed),
    index,
  };
}

function drawNames(count: number, random: Random): string[] {
  const names = new Set<string>();
  while (names.size < count) {
    names.add(Array.from({ length: NAME_LENGTH }, () => random.pick(NAME_CHARACTERS)).join(""));
  }
  return [...names];
}

/** Every combination of these levels is a profile, and each profile gets `count` maps. */
export type SuitePlan = { [Control in keyof Levels]: readonly Levels[Control][] } & {
  count: number;
  seed: string;
};

/** Draws the maps one at a time, a profile after another. */
export function* generateSuite(
  { count, seed, ...levels }: SuitePlan,
  generate = generateMap,
): Generator<ForageMap> {
  for (const exploration of levels.exploration) {
    for (const exploitation of levels.exploitation) {
      for (const tasks of levels.tasks) {
        for (let index = 0; index < count; index++) {
          yield generate({ exploration, exploitation, tasks, seed, index });
        }
      }
    }
  }
}
