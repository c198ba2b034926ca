import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../common/errors.js";
import type { Evaluation, ScoredEpisode } from "../evaluate/row.js";
import { scoreInputs, type TrajectoryFlags } from "./inputs.js";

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
    const timeOf = (folder: string): number => statSync(join(folder, "run.json")).mtimeMs;
    return readdirSync("runs")
      .map((name) => join("runs", name))
      .filter((folder) => existsSync(join(folder, "run.json")))
      .sort((a, b) => timeOf(b) - timeOf(a))[0];
  } catch {
    return undefined;
  }
}
