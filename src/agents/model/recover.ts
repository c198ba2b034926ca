import { logPath } from "../../log/location.js";
import { readLog } from "../../log/reader.js";
import { USAGE_FIELDS, type Usage } from "../../log/records.js";
import type { EpisodeContext } from "../episode-context.js";
import { OPENING_KEY } from "./game-client.js";
import type { Protocol } from "./options.js";
import { contentFor, keyOf } from "./protocol.js";
import type { PlayedTurn, Turn } from "./turn.js";

/**
 * A turn for each logged call that the transcript lacks, as when only the log was copied to this machine.
 * The model's own words are lost, but not what it did and saw.
 */
export function lostTurns(context: EpisodeContext, turns: readonly PlayedTurn[], protocol: Protocol): Turn[] {
  const known = new Set(turns.flatMap((turn) => turn.results.map((_, index) => keyOf(turn, index))));
  const lost: Turn[] = [];
  readLog(logPath(context.logDir, context.name), ({ tool: name, arguments: given, key: id, repeat }) => {
    if (id === undefined || id === OPENING_KEY || repeat || known.has(id)) return;
    lost.push({ id, content: contentFor({ name, arguments: given }, id, protocol), usage: {}, seconds: 0 });
  });
  return lost;
}

/** Logs the tokens of a turn that reached the transcript just before the process died. */
export function catchUpUsage(context: EpisodeContext, turns: readonly Turn[]): void {
  const missing: Usage = {};
  for (const field of USAGE_FIELDS) {
    const spent = turns.reduce((sum, { usage }) => sum + (usage[field] ?? 0), 0);
    const logged = context.episode.usage[field] ?? 0;
    if (spent > logged) missing[field] = spent - logged;
  }
  if (Object.keys(missing).length > 0) context.spend(missing);
}
