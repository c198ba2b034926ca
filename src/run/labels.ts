import { mkdtempSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { AgentSpec } from "../agents/registry.js";
import { InputError } from "../common/errors.js";
import { quote } from "../common/text.js";
import type { Episode } from "../log/episode.js";
import { readLog } from "../log/reader.js";
import type { RunFolder } from "./folder.js";
import type { RecordedArm } from "./manifest.js";

/** What it takes to give labels to other agents than those on record. */
export interface Relabelling {
  /** The recorded arms that stay. */
  arms: RecordedArm[];
  /** The sessions of those that go. None holds a result. */
  stale: Set<string>;
}

/** Results are pooled by label, so one may pass to another agent only while it has none. Touches nothing. */
export function planRelabelling(specs: readonly AgentSpec[], folder: RunFolder): Relabelling {
  const nameOf = ({ kind, name }: AgentSpec): string => `${kind}:${name}`;
  const wanted = new Map(specs.map((spec) => [spec.label, nameOf(spec)]));
  const replaced = new Map(
    folder.arms
      .filter(({ agent }) => wanted.has(agent.label) && wanted.get(agent.label) !== nameOf(agent))
      .map(({ agent }) => [agent.label, nameOf(agent)]),
  );
  const stale = new Set<string>();
  for (const [session, path] of replaced.size > 0 ? folder.logs : []) {
    const { history } = readLog(path);
    if (!history || !replaced.has(history.header.agent)) continue;
    const label = history.header.agent;
    if (history.episodes.some(holdsResult)) {
      throw new InputError(
        `The label ${quote(label)} has results of ${quote(replaced.get(label))} in ${folder.path}, so it cannot ` +
          `stand for ${quote(wanted.get(label))} too. Give each a label of its own, or choose another --out.`,
      );
    }
    stale.add(session);
  }
  return { arms: folder.arms.filter(({ agent }) => !replaced.has(agent.label)), stale };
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
