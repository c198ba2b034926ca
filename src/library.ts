import { InputError } from "./common/errors.js";
import { choose } from "./common/flag-values.js";
import { isObject } from "./common/json.js";
import { expandHome } from "./common/paths.js";
import { quote } from "./common/text.js";
import { Playthrough, playActions, type Start } from "./metric/playthrough.js";
import { chargeForStopping, rewardOf } from "./metric/reward.js";
import type { Score } from "./metric/score.js";
import type { Verdict } from "./metric/verdict.js";
import { parseActions } from "./suite/actions.js";
import { parseMap } from "./suite/parse-map.js";
import { loadSuite } from "./suite/read-suite.js";
import { Board } from "./worlds/board.js";
import { actionOf, budgetFor, type WorldName } from "./worlds/game.js";
import type { ForageMap } from "./worlds/map.js";
import { type Observation, observe } from "./worlds/observation.js";
import { encodePng } from "./worlds/png.js";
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
  step(action: string): StepResult;
  /** Ends the episode as a failure. Returns the charge for its unspent steps, as one last reward. */
  giveUp(): number;
  /** What the agent sees now, as the bytes of a PNG. Undefined in a world that has no pictures. */
  picture(): Uint8Array | undefined;
  /** The score so far. */
  score(): Score;
}

interface StepResult {
  observation: Observation;
  verdict: Verdict;
  /** −1 ÷ budget for an error, plus 1 for the goal. */
  reward: number;
}

export interface ScoreLogsOptions {
  /** Adds `verdicts` to each episode. */
  steps?: boolean;
}

// These name the fields that are promised. The evaluator's own types would bring Node's and a library's with them.
interface Subject {
  agent: string;
  suite: string;
  condition: Record<string, unknown>;
  /** Every other field of `forage evaluate --format json`. */
  [field: string]: unknown;
}

interface EpisodeScore extends Subject, Score {
  id: string;
  map_id: string;
  /** Why a runner ended it as the agent's failure. */
  failure?: string;
  /** What cut it short through no doing of the agent's. It is then in no figure. */
  fault?: string;
  verdicts?: Verdict[];
}

type Figure = "success" | "budget_used" | "exploration_error_rate" | "exploitation_error_rate";

interface GroupScore extends Subject, Record<Figure, number | null> {
  episodes: number;
  /** At 95%. */
  intervals: Record<Figure, [low: number, high: number] | null>;
}

export interface LogScores {
  episodes: EpisodeScore[];
  /** One for each agent and condition, best success first. */
  groups: GroupScore[];
  errors: string[];
  warnings: string[];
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
 * const { observation, verdict, reward } = startEpisode(map).step("up");
 */
export function startEpisode(map: MapInput, options: PlayOptions = {}): LiveEpisode {
  const { world, board, budget } = prepare(map, options);
  const play = new Playthrough(world, board, budget);
  const { game } = play;
  const requireOpen = (): void => {
    if (game.status !== "open")
      throw new InputError(`The episode has ended (${game.status}). Start another.`);
  };
  const episode = {
    goal: board.goal,
    observation: observe(game, game.opening),
    score: (): Score => play.score(),
    picture: (): Uint8Array | undefined => world.picture && encodePng(world.picture(game)),
    step(action: string): StepResult {
      requireOpen();
      const { outcome, verdict } = play.explainStep(actionOf(world, action));
      episode.observation = observe(game, outcome);
      return { observation: episode.observation, verdict, reward: rewardOf(verdict, game) };
    },
    giveUp(): number {
      requireOpen();
      play.giveUp();
      episode.observation = observe(game, { invalid: undefined, discovered: [], activated: [] });
      return chargeForStopping(play.score());
    },
  };
  return episode;
}

/**
 * Scores log files and folders of them, as `forage evaluate` does. A file that cannot be scored is named in
 * `errors`, and does not stop the others.
 *
 * @example
 * const { groups } = await scoreLogs("runs/first");
 * groups[0].exploration_error_rate;
 */
export async function scoreLogs(
  paths: string | readonly string[],
  options: ScoreLogsOptions = {},
): Promise<LogScores> {
  const [{ evaluateLogs }, { groupEpisodes }] = await Promise.all([
    import("./evaluate/from-logs.js"),
    import("./evaluate/groups.js"),
  ]);
  const { episodes, errors, warnings } = evaluateLogs([paths].flat().map(expandHome));
  return {
    episodes: episodes.map(({ row, play }) => ({
      ...row,
      ...(options.steps && { verdicts: play().verdicts() }),
    })),
    groups: groupEpisodes(episodes).map((group) => ({ ...group })),
    errors,
    warnings,
  };
}

function prepare(given: MapInput, options: PlayOptions): Start {
  const map = parseMap(isObject(given) && "rows" in given ? { id: "map", ...given } : given);
  const world = WORLDS[choose('"world"', options.world ?? DEFAULT_WORLD, WORLD_NAMES)];
  const budget = options.budget ?? budgetFor(map, world);
  if (!Number.isInteger(budget) || budget < 0) {
    throw new InputError(`"budget" must be a whole number of steps, but it is ${quote(budget)}.`);
  }
  return { world, board: new Board(map), budget };
}
