import { endingOf } from "../../evaluate/group-endings.js";
import { groupKey } from "../../evaluate/groups.js";
import { type ScoredEpisode, type Subject, TALLY_FIELDS, type Tally } from "../../evaluate/row.js";
import { toLetters } from "../../suite/actions.js";
import type { EpisodeEntry, Recordings } from "./data.js";

export function entriesOf(episodes: readonly ScoredEpisode[], groups: readonly Subject[]): EpisodeEntry[] {
  const ranks = new Map(groups.map((group, rank) => [groupKey(group), rank]));
  const keys = new Set<string>();
  return episodes.map(({ row }, index) => {
    // Through UTF-8, as a link goes, which a lone surrogate does not survive.
    let key = Buffer.from(row.id).toString();
    while (keys.has(key)) key += `~${index}`;
    keys.add(key);
    const tally = Object.fromEntries(TALLY_FIELDS.map((field) => [field, row[field]])) as Tally;
    return { ...tally, key, group: ranks.get(groupKey(row))!, ending: endingOf(row) };
  });
}

/** Only maps and moves: the page holds the real engine, and works out the rest. */
export function recordingsOf(episodes: readonly ScoredEpisode[]): Recordings {
  const maps: Recordings["maps"] = [];
  const numbers = new Map<string, number>();
  const plays = episodes.map(({ row, map: { rows, start, goal, tasks }, play }) => {
    // The same map may have been shown with other task names.
    const key = JSON.stringify([row.map_hash, Object.keys(tasks)]);
    if (!numbers.has(key)) numbers.set(key, maps.push({ rows, start, goal, tasks }) - 1);
    const { world, actions } = play();
    return { map: numbers.get(key)!, world: world.name, actions: toLetters(world, actions) };
  });
  return { maps, plays };
}
