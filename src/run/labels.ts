import { mkdtempSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { type AgentSpec, agentName } from "../agents/registry.js";
import { InputError } from "../common/errors.js";
import { groupBy } from "../common/group-by.js";
import { quote } from "../common/text.js";
import type { Episode } from "../log/episode.js";
import { readLog } from "../log/reader.js";
import { armIdOf } from "./arms.js";
import type { RunFolder } from "./folder.js";
import type { RecordedArm } from "./manifest.js";
import { slotNameOf, withoutAttempt } from "./plan.js";

/** How far into a suite a log's map is looked for, which takes about a second. */
const FARTHEST_PLACE = 200_000;

/** What it takes to give labels to other agents than those on record. */
export interface Relabelling {
  /** The recorded arms that stay. */
  arms: RecordedArm[];
  /** The sessions of those that go. None holds a result. */
  stale: Set<string>;
}

/** Results are pooled by label, so one may pass to another agent only while it has none. Touches nothing. */
export function planRelabelling(specs: readonly AgentSpec[], folder: RunFolder): Relabelling {
  const wanted = new Map(specs.map((spec) => [spec.label, agentName(spec)]));
  const replaced = new Map(
    folder.arms
      .filter(({ agent }) => wanted.has(agent.label) && wanted.get(agent.label) !== agentName(agent))
      .map(({ agent }) => [agent.label, agentName(agent)]),
  );
  const recorded = new Set(folder.arms.map(({ agent }) => agent.label));
  const unrecorded = specs.filter(({ label }) => !recorded.has(label));
  const strangers = new Set(unrecorded.length > 0 ? sessionsOfOthers(unrecorded, folder) : []);
  const stale = new Set<string>();
  for (const [session, path] of replaced.size + strangers.size > 0 ? folder.logs : []) {
    const label = folder.headerOf(session)?.agent;
    if (label === undefined || !(replaced.has(label) || strangers.has(session))) continue;
    if (readLog(path).history?.episodes.some(holdsResult)) {
      throw new InputError(
        `The label ${quote(label)} has results of ${replaced.has(label) ? quote(replaced.get(label)) : "another agent"} in ${folder.path}, so it cannot ` +
          `stand for ${quote(wanted.get(label))} too. Give each a label of its own, or choose another --out.`,
      );
    }
    stale.add(session);
  }
  return { arms: folder.arms.filter(({ agent }) => !replaced.has(agent.label)), stale };
}

/**
 * The logs that bear one of these labels but were played by another agent, for when no manifest tells.
 * A header names only the label, but a session's name is a digest that covers the agent too.
 */
function sessionsOfOthers(specs: readonly AgentSpec[], folder: RunFolder): string[] {
  const played = [...folder.logs.keys()].flatMap((session) => {
    const header = folder.headerOf(session);
    const spec = header?.run && specs.find(({ label }) => label === header.agent);
    if (!spec) return [];
    const armId = armIdOf(spec, header.agent_settings ?? {}, header.condition, header.versions.wording);
    return [{ session, armId, replicate: header.replicate, name: withoutAttempt(header.session) }];
  });
  return groupBy(played, ({ armId }) => armId).flatMap((logs) => {
    const { armId, replicate } = logs[0]!;
    const names = new Set(logs.map(({ name }) => name));
    for (let place = 0; place < FARTHEST_PLACE; place++)
      if (names.has(slotNameOf(armId, place, replicate))) return [];
    return logs.map(({ session }) => session);
  });
}

function holdsResult({ actions, ending }: Episode): boolean {
  return actions.length > 0 || (ending !== undefined && !ending.fault);
}

/** Moves these sessions' logs and transcripts to a hidden folder, where no command looks, and returns it. */
export function setAside(sessions: ReadonlySet<string>, folder: RunFolder): string {
  const aside = mkdtempSync(join(folder.path, ".replaced-"));
  for (const name of readdirSync(folder.logDir)) {
    if (sessions.has(name.split(".")[0]!)) renameSync(join(folder.logDir, name), join(aside, name));
  }
  for (const session of sessions) folder.logs.delete(session);
  return aside;
}
