import { InputError } from "./common/errors.js";
import { choose } from "./common/flag-values.js";
import { isObject } from "./common/json.js";
import { expandHome } from "./common/paths.js";
import { quote } from "./common/text.js";
import { Playthrough, playActions } from "./metric/playthrough.js";
import type { Score } from "./metric/score.js";
import type { Verdict } from "./metric/verdict.js";
import { parseActions } from "./suite/actions.js";
import { parseMap } from "./suite/parse-map.js";
import { loadSuite } from "./suite/read-suite.js";
import { Board } from "./worlds/board.js";
import { actionOf, budgetFor, type WorldName } from "./worlds/game.js";
import type { ForageMap } from "./worlds/map.js";
import { type Observation, observe } from "./worlds/observation.js";
import { DEFAULT_WORLD, WORLD_NAMES, WORLDS } from "./worlds/registry.js";

/** A map from `readSuite` or `generateMap`, or one written out in the suite format. */
export type MapInput = Pick<ForageMap, "rows" | "start" | "goal" | "tasks"> & Partial<ForageMap>;

export interface PlayOptions {
  /** The steps allowed, in place of the map's own budget. */
  budget?: number;
  /** `"grid"` by default. */
  world?: WorldName;
}

export interface LiveEpisode {
  /** The name of the task to activate. */
  readonly goal: string;
  /** The latest observation; before any step, the one at the start. */
  readonly observation: Observation;
  /** Plays a direction word. Any other word is an invalid action. Throws once the episode has ended. */
  step(action: string): { observation: Observation; verdict: Verdict };
  /** The score so far. */
  score(): Score;
}

/**
 * Reads and checks a shipped suite by its name, or a file in forage's format or the benchmark's.
 *
 * @example
 * const maps = await readSuite("standard");
 */
export async function readSuite(nameOrPath: string): Promise<ForageMap[]> {
  return loadSuite(expandHome(nameOrPath)).maps;
}

/**
 * Scores a list of direction words, or a string over `U D L R` with `X` for an unparsed action.
 *
 * @example
 * scoreTrajectory(map, ["up", "left"]).exploration_error_rate;
 */
export function scoreTrajectory(
  map: MapInput,
  actions: string | readonly string[],
  options: PlayOptions = {},
): Score {
  const rules = prepare(map, options);
  return playActions(rules, parseActions(rules.world, actions)).score();
}

/**
 * Starts an episode that judges each step as it is taken: a dense reward for training.
 *
 * @example
 * const { observation, verdict } = startEpisode(map).step("up");
 * const reward = verdict.error ? -1 : 0;
 */
export function startEpisode(map: MapInput, options: PlayOptions = {}): LiveEpisode {
  const { world, board, budget } = prepare(map, options);
  const play = new Playthrough(world, board, budget);
  const { game } = play;
  const episode = {
    goal: board.goal,
    observation: observe(game, game.opening),
    score: (): Score => play.score(),
    step(action: string): { observation: Observation; verdict: Verdict } {
      if (game.status !== "open")
        throw new InputError(`The episode has ended (${game.status}). Start another.`);
      const { outcome, verdict } = play.explainStep(actionOf(world, action));
      episode.observation = observe(game, outcome);
      return { observation: episode.observation, verdict };
    },
  };
  return episode;
}

function prepare(given: MapInput, options: PlayOptions): Pick<Playthrough, "world" | "board" | "budget"> {
  const map = parseMap(isObject(given) && "rows" in given ? { id: "map", ...given } : given);
  const world = WORLDS[choose('"world"', options.world ?? DEFAULT_WORLD, WORLD_NAMES)];
  const budget = options.budget ?? budgetFor(map, world);
  if (!Number.isInteger(budget) || budget < 0) {
    throw new InputError(`"budget" must be a whole number of steps, but it is ${quote(budget)}.`);
  }
  return { world, board: new Board(map), budget };
}
