import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { settingValue } from "../conditions/condition.js";
import type { Evaluation, ScoredEpisode } from "../evaluate/row.js";
import { defaultLogDir, MANIFEST_NAME } from "../log/location.js";
import { loadSuite } from "../suite/read-suite.js";
import { reportProblems, say, warn } from "./terminal.js";

/** The flags that make a command read trajectories in place of logs. */
export interface TrajectoryFlags {
  maps?: string;
  world?: string;
  budgetFactor?: string;
}

export function addTrajectoryFlags(command: Command): Command {
  return command
    .option("--maps <suite>", "read trajectories that were played on this suite, in place of logs")
    .option("--world <name>", "with --maps: grid (default) or voxel, for records that name none")
    .option("--budget-factor <f>", "with --maps: score only the first floor(f × open cells) actions")
    .hook("preAction", () => {
      const { maps, world, budgetFactor } = command.opts<TrajectoryFlags>();
      if (maps === undefined && (world ?? budgetFactor) !== undefined) {
        throw new InputError("--world and --budget-factor go with --maps. A log holds its own conditions.");
      }
    });
}

/** Scores logs, or with `--maps` trajectories. */
export async function scoreInputs(paths: readonly string[], flags: TrajectoryFlags): Promise<Evaluation> {
  if (flags.maps === undefined) return (await import("../evaluate/from-logs.js")).evaluateLogs(paths);
  if (paths.length === 0) throw new InputError("--maps needs a file of trajectories. Name one before it.");
  const { evaluateTrajectories } = await import("../evaluate/from-trajectories.js");
  return evaluateTrajectories(paths, loadSuite(flags.maps), {
    world: settingValue("world", flags),
    budgetFactor: settingValue("budgetFactor", flags),
  });
}

/** What the arguments of a command name, each `PATH` or `PATH:key=value,key=value`. */
export interface Sources {
  paths: string[];
  /** Keeps the episodes that were asked for. `misses` tells of each selector that picks none. */
  pick(episodes: ScoredEpisode[]): { episodes: ScoredEpisode[]; misses: string[] };
}

/** Plain paths load none of the code for selectors. */
export async function sourcesOf(given: string[]): Promise<Sources> {
  if (given.every((path) => !path.includes("=") || existsSync(path)))
    return { paths: given, pick: (episodes) => ({ episodes, misses: [] }) };
  const { parseSource, pickFromSources } = await import("../evaluate/selectors.js");
  const sources = given.map(parseSource);
  const paths = [...new Set(sources.map(({ path }) => path))];
  return { paths, pick: (episodes) => pickFromSources(sources, episodes) };
}

export async function scoreSources({ paths, pick }: Sources, flags: TrajectoryFlags): Promise<Evaluation> {
  const evaluation = await scoreInputs(paths, flags);
  const { episodes, misses } = pick(evaluation.episodes);
  if (misses.length > 0) throw new InputError([...evaluation.errors, ...misses].join("\n"));
  return { ...evaluation, episodes };
}

export const PATHS_HELP =
  "log files or folders (default: the log folder); with --maps, trajectory files; PATH:key=value,key=value picks groups";

/** The episodes that a command's arguments name, or else those of the log folder. It tells of any problem. */
export async function scoreGiven(
  command: string,
  given: string[],
  flags: TrajectoryFlags,
): Promise<ScoredEpisode[]> {
  const isBare = given.length === 0 && flags.maps === undefined;
  const sources = await sourcesOf(isBare ? [defaultLogDir()] : given);
  let evaluation: Evaluation = { episodes: [], errors: [], warnings: [] };
  if (!isBare || existsSync(sources.paths[0]!)) evaluation = await scoreSources(sources, flags);
  reportProblems(evaluation);
  if (evaluation.episodes.length === 0 && evaluation.errors.length === 0)
    say(`There are no episodes in ${sources.paths.join(", ")} yet. ${adviceOnNoEpisodes(command, isBare)}`);
  return evaluation.episodes;
}

/** What to do when `command` has found no episodes. `isBare` is for one that was given no path. */
export function adviceOnNoEpisodes(command: string, isBare: boolean): string {
  if (!isBare) return 'Play some through "forage serve" or "forage run".';
  return (
    'That is where "forage serve" and "forage play" log. For the results of "forage run", name its folder: ' +
    `forage ${command} ${latestRun() ?? "FOLDER"}`
  );
}

function latestRun(): string | undefined {
  try {
    const timeOf = (folder: string): number => statSync(join(folder, MANIFEST_NAME)).mtimeMs;
    return readdirSync("runs")
      .map((name) => join("runs", name))
      .filter((folder) => existsSync(join(folder, MANIFEST_NAME)))
      .sort((a, b) => timeOf(b) - timeOf(a))[0];
  } catch {
    return undefined;
  }
}

export interface WordFlags {
  transcripts?: boolean;
}

export const TRANSCRIPTS_HELP =
  "add the agent's words at each step, from its transcript and its calls' arguments";

/** The episodes with their agents' words, if `--transcripts` asks for them. */
export async function addWords(
  episodes: ScoredEpisode[],
  { transcripts }: WordFlags,
  onFault = warn,
): Promise<ScoredEpisode[]> {
  return transcripts ? (await import("../evaluate/words.js")).withWords(episodes, onFault) : episodes;
}
