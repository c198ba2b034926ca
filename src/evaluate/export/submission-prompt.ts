import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { objectIn } from "../../common/json.js";
import { readLines } from "../../common/lines.js";
import { transcriptPathOf } from "../../log/location.js";
import type { ScoredEpisode } from "../row.js";

/** The exact words that one agent under one condition was first told, if any of its episodes kept them. */
export function recordedPrompt(episodes: readonly ScoredEpisode[]): string | undefined {
  const origins = episodes.flatMap(({ origin }) => origin ?? []);
  const logged = origins.flatMap(({ notes }) => notes.map(({ prompt }) => prompt)).find(isText);
  if (logged !== undefined) return logged;
  // Release 0.1.0 kept a model's prompt only in the header of its transcript.
  for (const { path, session } of origins) {
    const transcript = transcriptPathOf(dirname(path), session);
    const [header] = existsSync(transcript) ? readLines(transcript, { lossy: true }) : [];
    const system = header && objectIn(header.text)?.system;
    if (isText(system)) return system;
  }
  return undefined;
}

const isText = (value: unknown): value is string => typeof value === "string";
