import { InputError } from "../common/errors.js";
import { groupBy } from "../common/group-by.js";
import { didYouMean, listed, printable, quote } from "../common/text.js";
import type { ForageMap } from "../worlds/map.js";
import type { Suite } from "./read-suite.js";

export const SPLITS = ["train", "validation", "test"] as const;

/** Which maps of a suite to play. It is not a condition. */
export interface Selection {
  limit?: number;
  ids?: string[];
  /** Of the benchmark's own maps. */
  split?: string;
}

/** The maps picked, in suite order. */
export function selectMaps(suite: Suite, { limit, ids = [], split }: Selection): ForageMap[] {
  const maps = split === undefined ? suite.maps : mapsOfSplit(suite, split);
  const known = new Set(maps.map((map) => map.id));
  const missing = ids.find((id) => !known.has(id));
  if (missing !== undefined) {
    throw new InputError(
      `--map: ${split ? `the ${split} split of ` : ""}the suite ${printable(suite.name)} has no map ${quote(missing)}.${didYouMean(missing, known)} ` +
        `Its first id is ${quote(maps[0]!.id)}.`,
    );
  }
  const named = ids.length === 0 ? maps : maps.filter((map) => ids.includes(map.id));
  if (limit === undefined || limit >= named.length) return named;
  const picked = new Set(inSpreadOrder(named).slice(0, limit));
  return named.filter((map) => picked.has(map));
}

function mapsOfSplit({ name, maps }: Suite, split: string): ForageMap[] {
  const picked = maps.filter(({ benchmark }) => benchmark?.split === split);
  if (picked.length > 0) return picked;
  const others = [...new Set(maps.flatMap(({ benchmark }) => benchmark?.split ?? []))];
  const wayOut =
    others.length > 0
      ? `It has only ${listed(others.map(quote), "and")}.`
      : "Only the benchmark's own files have splits: give one as --suite, or leave the flag out.";
  throw new InputError(`--split: the suite ${printable(name)} has no ${split} map. ${wayOut}`);
}

export function profileKey({ profile }: { profile?: ForageMap["profile"] | null }): string {
  return JSON.stringify([profile?.exploration, profile?.exploitation, profile?.tasks]);
}

/**
 * Takes one map from each profile in turn, and among profiles always the one whose levels were taken
 * least. Every prefix is then spread evenly, and a larger limit only adds to a smaller one.
 */
function inSpreadOrder(maps: readonly ForageMap[]): ForageMap[] {
  const taken = new Map<string, number>();
  const levelsOf = ([map]: ForageMap[]): string[] => Object.entries(map!.profile ?? {}).map(String);
  const crowding = (profile: ForageMap[]): number =>
    levelsOf(profile).reduce((sum, level) => sum + (taken.get(level) ?? 0), 0);

  const waiting = groupBy(maps, profileKey);
  const ranked: { map: ForageMap; round: number }[] = [];
  while (waiting.length > 0) {
    const next = waiting.reduce((best, profile) => (crowding(profile) < crowding(best) ? profile : best));
    waiting.splice(waiting.indexOf(next), 1);
    for (const level of levelsOf(next)) taken.set(level, (taken.get(level) ?? 0) + 1);
    for (const [round, map] of next.entries()) ranked.push({ map, round });
  }
  return ranked.sort((a, b) => a.round - b.round).map(({ map }) => map);
}
