import { readRemarks } from "../transcript/remarks.js";
import type { Remark } from "../transcript/said.js";
import type { ScoredEpisode } from "./row.js";

const MOST_WARNINGS = 3;

/** Gives each episode its `remarks`. They are read when asked for, and only the last log's are held. */
export function withWords(
  episodes: readonly ScoredEpisode[],
  warn: (message: string) => void,
): ScoredEpisode[] {
  let held: { path: string; remarks: Map<number, Remark[]> } | undefined;
  let [warnings, silent] = [0, 0];
  const warnBriefly = (message: string): void => {
    if (++warnings <= MOST_WARNINGS) warn(message);
    else if (warnings === MOST_WARNINGS + 1) warn("More transcripts have such faults, which are not listed.");
  };
  const remarksOf = ({ origin }: ScoredEpisode): Remark[] => {
    if (origin && held?.path !== origin.path)
      held = { path: origin.path, remarks: readRemarks(origin.path, warnBriefly) };
    const remarks = (origin && held?.remarks.get(origin.episode)) ?? [];
    if (remarks.length === 0 && ++silent === episodes.length && warnings === 0)
      warn("--transcripts found no words. To invite them from any agent, play with --ask-why.");
    return remarks;
  };
  return episodes.map((episode) => ({ ...episode, remarks: () => remarksOf(episode) }));
}
