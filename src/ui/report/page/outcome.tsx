import type { VNode } from "preact";
import { printable } from "../../../common/text.js";
import type { EpisodeEntry } from "../data.js";

export function endingWords({ ending, fault }: EpisodeEntry): string {
  return `${fault === undefined ? "" : "fault: "}${printable(ending).replaceAll("_", " ")}`;
}

export function Outcome({ entry }: { entry: EpisodeEntry }): VNode {
  const kind = entry.fault !== undefined ? "unclear" : entry.success ? "better" : "worse";
  return <span class={`badge ${kind}`}>{endingWords(entry)}</span>;
}
