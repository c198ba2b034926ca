import { realpathSync } from "node:fs";
import { InputError } from "../common/errors.js";
import { findLogs } from "./find-logs.js";
import { pickEpisodes, type Source } from "./pick-group.js";
import type { ScoredEpisode } from "./row.js";

/**
 * Of the episodes of all the sources' paths, those that any source picks, each once.
 * `misses` has a message for each selector that picks none.
 */
export function pickFromSources(
  sources: readonly Source[],
  episodes: readonly ScoredEpisode[],
): { episodes: ScoredEpisode[]; misses: string[] } {
  const fileOf = episodes.map(({ origin, file }) => identityOf(origin?.path ?? file!));
  const picked = new Set<ScoredEpisode>();
  const misses: string[] = [];
  for (const source of sources) {
    const files = new Set(findLogs([source.path]).files.map(({ path }) => identityOf(path)));
    const own = episodes.filter((_, index) => files.has(fileOf[index]!));
    if (own.length === 0) continue;
    try {
      for (const episode of pickEpisodes(source, own)) picked.add(episode);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      misses.push(error.message);
    }
  }
  return { episodes: episodes.filter((episode) => picked.has(episode)), misses };
}

function identityOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // A pipe has no real path.
    return path;
  }
}
