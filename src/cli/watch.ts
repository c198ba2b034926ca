import { existsSync } from "node:fs";
import { formatResults, type OutputOptions } from "../evaluate/format/output.js";
import { rememberingGroups } from "../evaluate/groups.js";
import type { ScoredEpisode } from "../evaluate/row.js";
import { watchLogs } from "../evaluate/watch.js";
import { addWords, type Sources, type WordFlags } from "./inputs.js";
import { complain, print, say, warn } from "./terminal.js";

const CLEAR_SCREEN = "\x1b[H\x1b[2J";

/** `evaluate --watch`. A table or a JSON document is printed whole; of rows, only those that changed. */
export async function watch(
  { paths, pick }: Sources,
  output: OutputOptions,
  flags: WordFlags,
): Promise<void> {
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
  const redraws = output.format === "table" && process.stdout.isTTY;
  const printed = new Map<string, string>();
  const told = new Set<string>();
  let isFirstLook = true;
  const unchanged = new WeakSet<ScoredEpisode>();
  const groupsOf = rememberingGroups();
  const hasChanged = (episode: ScoredEpisode): boolean => {
    if (unchanged.has(episode)) return false;
    unchanged.add(episode);
    const { row, origin } = episode;
    const [key, text] = [`${origin?.path} ${row.id}`, JSON.stringify(row)];
    if (printed.get(key) === text) return false;
    printed.set(key, text);
    return true;
  };

  // A torn last line is only a write in progress here, so warnings are not shown.
  for await (const { episodes: all, errors: found } of watchLogs(paths, stop.signal)) {
    // A group or a path that is missing may yet come, so neither is an error.
    const { episodes, misses } = pick(all);
    const absent = paths.filter((path) => !existsSync(path)).map((path) => `${path} does not exist yet.`);
    const errors = found.filter((error) =>
      paths.every((path) => existsSync(path) || !error.startsWith(path)),
    );
    const continued = printed.size > 0;
    const changed = episodes.filter(hasChanged);
    if (redraws) process.stdout.write(CLEAR_SCREEN);
    if (episodes.length > 0 && (redraws || changed.length > 0)) {
      const isWhole = output.format === "table" || output.format === "json";
      const shown = await addWords(isWhole ? episodes : changed, flags, () => {});
      await print(await formatResults(shown, { ...output, continued, isLive: true, groupsOf }));
    }
    for (const error of errors) if (redraws || !told.has(error)) complain(error);
    for (const notice of [...absent, ...misses]) if (redraws || !told.has(notice)) warn(notice);
    if (redraws || isFirstLook) say(`Watching ${paths.join(", ")}. Press Ctrl-C to stop.`);
    isFirstLook = false;
    for (const message of [...errors, ...absent, ...misses]) told.add(message);
    process.exitCode = errors.length > 0 ? 2 : 0;
  }
}
