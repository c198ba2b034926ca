// What a folder holds of an arm, whichever command played it.
import { isDeepStrictEqual } from "node:util";
import { settingValue } from "../conditions/condition.js";
import { evaluateEach, wholeCondition } from "../evaluate/from-logs.js";
import { groupKey } from "../evaluate/groups.js";
import type { ScoredEpisode } from "../evaluate/row.js";
import { priceIn, tokensIn } from "../log/cost.js";
import { WORDING_VERSION } from "../session/wording.js";
import type { Arm } from "./arms.js";
import type { RunFolder } from "./folder.js";
import { annotateLog } from "./pending.js";

/** Every attempt, on any map. */
export function episodesOf({ spec, agent, setup }: Arm, folder: RunFolder): ScoredEpisode[] {
  const condition = wholeCondition(setup.condition, WORDING_VERSION, agent.settings);
  const key = groupKey({ agent: spec.label, condition });
  const own = [...folder.logs].filter(([session]) => {
    const header = folder.headerOf(session);
    if (!header?.run) return false;
    return (
      groupKey({
        agent: header.agent,
        condition: wholeCondition(header.condition, header.versions.wording, header.agent_settings),
      }) === key
    );
  });
  return evaluateEach(own.map(([, path]) => ({ path, wasNamed: false }))).flatMap(({ episodes }) => episodes);
}

/**
 * Notes each arm's `--price` in its logs that have another or none, so that a group has one price and the
 * evaluator needs only the log. Returns how many it priced, and how many it could not for being gzipped.
 */
export function notePrices(arms: readonly Arm[], folder: RunFolder): { priced: number; gzipped: number } {
  const counts = { priced: 0, gzipped: 0 };
  for (const arm of arms) {
    const price = settingValue("price", arm.flags);
    for (const { row, origin } of price ? episodesOf(arm, folder) : []) {
      const { path, session, notes } = origin!;
      if (tokensIn(row) === 0 || isDeepStrictEqual(priceIn(notes), price)) continue;
      const isGzipped = path.endsWith(".gz");
      counts[isGzipped ? "gzipped" : "priced"] += 1;
      if (!isGzipped) annotateLog(folder.logDir, session, { type: "note", episode: 1, note: { price } });
    }
  }
  return counts;
}
