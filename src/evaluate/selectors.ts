import { existsSync, realpathSync } from "node:fs";
import { InputError } from "../common/errors.js";
import { forShell } from "../common/shell.js";
import { byText, didYouMean, listed, quote } from "../common/text.js";
import { findLogs } from "./find-logs.js";
import { namesOf, settingsOf, settingText } from "./format/conditions.js";
import { membersByGroup } from "./groups.js";
import type { Row, ScoredEpisode } from "./row.js";

const MOST_SUGGESTIONS = 12;
// A value may hold colons and commas, as an agent's name does. Only "key=" after one starts a setting.
const BEFORE_SELECTOR = /:(?=\s*[\w-]+\s*=)/g;
const BETWEEN_SETTINGS = /,(?=\s*[\w-]+\s*=)/;

/** `PATH`, or `PATH:key=value,key=value` for one group of it. */
export interface Source {
  path: string;
  wanted: [key: string, value: string][];
}

/** A path may hold colons too, so the longest reading that names something on disk wins. */
export function parseSource(given: string): Source {
  const cuts = [...given.matchAll(BEFORE_SELECTOR)].map(({ index }) => index);
  if (cuts.length === 0 || existsSync(given)) return { path: given, wanted: [] };
  const cut = cuts.findLast((index) => existsSync(given.slice(0, index))) ?? cuts[0]!;
  const settings = given.slice(cut + 1).split(BETWEEN_SETTINGS);
  return {
    path: given.slice(0, cut),
    wanted: settings.map((setting) => {
      const equals = setting.indexOf("=");
      const key = setting.slice(0, equals).trim().toLowerCase().replaceAll("-", "_");
      return [key, setting.slice(equals + 1).trim()];
    }),
  };
}

interface Candidate {
  members: ScoredEpisode[];
  settings: Map<string, string>;
}

/** The episodes of every group that the source picks. */
export function pickEpisodes(source: Source, episodes: readonly ScoredEpisode[]): ScoredEpisode[] {
  return pick(source, episodes).flatMap(({ members }) => members);
}

/** The episodes of the one group that the source picks. Groups that differ only in `apartFrom` count as one. */
export function pickGroup(
  source: Source,
  episodes: readonly ScoredEpisode[],
  apartFrom = "",
): ScoredEpisode[] {
  const picked = pick(source, episodes);
  for (const { settings } of picked) settings.delete(apartFrom);
  const selectors = selectorsOf(source, picked);
  if (selectors.length === 1) return picked.flatMap(({ members }) => members);
  throw new InputError(
    `${source.path} holds ${selectors.length} groups, which are never pooled. Pick one:${asList(selectors)}`,
  );
}

function pick({ path, wanted }: Source, episodes: readonly ScoredEpisode[]): Candidate[] {
  if (episodes.length === 0) throw new InputError(`There are no episodes in ${path}. Check the path.`);
  const groups = [...membersByGroup(episodes).values()];
  const all = settingsOf(groups.map(([first]) => first!.row)).map((settings, index) => ({
    members: groups[index]!,
    settings: new Map([["agent", groups[index]![0]!.row.agent], ...settings]),
  }));
  const keys = keysOf(all);
  let picked = all;
  for (const [key, value] of wanted) {
    if (!keys.includes(key)) {
      throw new InputError(
        `${path} has no setting ${quote(key)}.${didYouMean(key, keys)} Pick by ${listed(keys, "or")}.`,
      );
    }
    const textOf = ({ settings }: Candidate): string => settings.get(key) ?? "null";
    const exact = picked.filter((group) => textOf(group) === value);
    const near = picked.filter((group) => isAlso(value, textOf(group), key, group.members[0]!.row));
    if (exact.length + near.length === 0) {
      throw new InputError(
        `${path} has no such group: ${key} is not ${quote(value)}.${didYouMean(value, picked.map(textOf))} ` +
          `It holds:${asList(selectorsOf({ path, wanted: [] }, all))}`,
      );
    }
    picked = exact.length > 0 ? exact : near;
  }
  return picked;
}

/** Other ways to write a setting: in another letter case, "1.50" for 1.5, and a file by its name or hash. */
function isAlso(value: string, text: string, key: string, row: Row): boolean {
  const name = namesOf(row)[key];
  if (name !== undefined && (value === name || value === settingText(row.condition[key]))) return true;
  return value.toLowerCase() === text.toLowerCase() || (value !== "" && Number(value) === Number(text));
}

function keysOf(groups: readonly Candidate[]): string[] {
  return [...new Set(groups.flatMap(({ settings }) => [...settings.keys()]))];
}

/** For each group, the argument that would pick it. */
function selectorsOf({ path, wanted }: Source, groups: readonly Candidate[]): string[] {
  const differs = (among: readonly Candidate[], key: string): boolean =>
    new Set(among.map(({ settings }) => settings.get(key) ?? "null")).size > 1;
  const keys = keysOf(groups);
  const selectors = groups.map(({ settings }) => {
    const words = wanted.map(([key, value]) => `${key}=${value}`);
    let rivals = groups;
    for (const key of keys) {
      if (!differs(rivals, key) && !(key === "agent" && groups.length === 1)) continue;
      const value = settings.get(key) ?? "null";
      words.push(`${key}=${value}`);
      rivals = rivals.filter((rival) => (rival.settings.get(key) ?? "null") === value);
    }
    return `${path}:${words.join(",")}`;
  });
  return [...new Set(selectors)].sort(byText);
}

function asList(selectors: readonly string[]): string {
  const shown = selectors.slice(0, MOST_SUGGESTIONS).map((selector) => `\n  ${forShell(selector)}`);
  const more = selectors.length - shown.length;
  return shown.join("") + (more > 0 ? `\n  and ${more} more` : "");
}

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
