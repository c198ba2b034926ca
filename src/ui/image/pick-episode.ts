import { InputError } from "../../common/errors.js";
import { didYouMean, listed, quote } from "../../common/text.js";
import type { ScoredEpisode } from "../../evaluate/row.js";

const MOST_EXAMPLES = 3;

/** Of the episodes that `wanted` names, or of all, the one with the most errors. `note` says so if there was a choice. */
export function pickEpisode(
  episodes: readonly ScoredEpisode[],
  wanted: string | undefined,
): { episode: ScoredEpisode; note?: string } {
  const candidates = wanted === undefined ? episodes : episodesNamed(episodes, wanted);
  const episode = candidates.reduce((best, next) =>
    next.row.union_errors > best.row.union_errors ? next : best,
  );
  if (candidates.length === 1) return { episode };
  const { id, agent, map_id, union_errors } = episode.row;
  const others = candidates.map(({ row }) => row.id).filter((other) => other !== id);
  const why = union_errors > 0 ? `has the most errors (${union_errors})` : "is the first";
  const byId = others.length > 0 ? `--episode ID (such as ${examplesOf(others)}), or ` : "";
  return {
    episode,
    note:
      `Showing episode ${quote(id)} (${agent} on ${map_id}), which ${why} among ${candidates.length} episodes.\n` +
      `Pick another with ${byId}PATH:agent=NAME. "forage evaluate --format csv" lists them all.`,
  };
}

function episodesNamed(episodes: readonly ScoredEpisode[], wanted: string): ScoredEpisode[] {
  for (const key of ["id", "map_id"] as const) {
    const named = episodes.filter(({ row }) => row[key] === wanted);
    if (named.length > 0) return named;
  }
  const [ids, maps] = [episodes.map(({ row }) => row.id), episodes.map(({ row }) => row.map_id)];
  throw new InputError(
    `There is no episode or map ${quote(wanted)}.${didYouMean(wanted, new Set([...ids, ...maps]))} ` +
      `Give --episode an episode's id (such as ${examplesOf(ids)}) or a map's (such as ${examplesOf(maps)}).`,
  );
}

function examplesOf(names: readonly string[]): string {
  return listed([...new Set(names)].slice(0, MOST_EXAMPLES).map(quote), "or");
}
