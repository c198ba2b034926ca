import { counted, quote } from "../common/text.js";
import type { ScoredEpisode } from "./row.js";

/** Warns of episodes that were given twice, as in a copied log: they make the intervals look narrower. */
export function warnOfCopies(episodes: readonly ScoredEpisode[]): string[] {
  const seen = new Set<string>();
  const copies = episodes.filter(({ row, origin }) => {
    const key = `${row.id} ${origin?.time ?? `${row.agent} ${row.map_id} ${row.replicate}`}`;
    return seen.size === seen.add(key).size;
  });
  if (copies.length === 0) return [];
  const { row, origin } = copies[0]!;
  return [
    `${counted(copies.length, "episode")} came twice and counted twice, such as ${quote(row.id)}` +
      `${origin ? ` in ${origin.path}` : ""}. Leave the copies out.`,
  ];
}

/** Warns of trajectories in which no action was valid, which is what the wrong world's words come to. */
export function warnOfNoValidAction(episodes: readonly ScoredEpisode[]): string[] {
  const lost = episodes.filter(({ row }) => row.steps > 3 && row.invalid_actions === row.steps);
  if (lost.length * 2 <= episodes.length) return [];
  return [`Most trajectories, such as ${quote(lost[0]!.row.id)}, have no valid action. Is --world right?`];
}
