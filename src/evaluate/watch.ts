import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { LogFile } from "./find-logs.js";
import { evaluateLog, evaluateLogs } from "./from-logs.js";
import type { Evaluation } from "./row.js";

const POLL_MS = 250;

/**
 * Yields the scores now, and again whenever a log has changed. It polls, since change events are lost on
 * network drives and for folders that do not exist yet. Only files that changed are read again.
 */
export async function* watchLogs(paths: readonly string[], signal: AbortSignal): AsyncGenerator<Evaluation> {
  let known = new Map<string, { stamp: string; result: Evaluation }>();
  for (let isFirst = true; ; isFirst = false) {
    const isLast = signal.aborted;
    const started = performance.now();
    const current: typeof known = new Map();
    let changed = isFirst;
    const evaluation = evaluateLogs(paths, (file: LogFile) => {
      const stats = statSync(file.path, { throwIfNoEntry: false });
      const stamp = `${stats?.size} ${stats?.mtimeMs}`;
      const before = known.get(file.path);
      const result = before?.stamp === stamp ? before.result : evaluateLog(file);
      changed ||= result !== before?.result;
      current.set(file.path, { stamp, result });
      return result;
    });
    changed ||= current.size !== known.size;
    known = current;
    // Resting several times as long as the reading took leaves the machine to the agents.
    const pause = Math.max(POLL_MS, 3 * (performance.now() - started));
    if (changed) yield evaluation;
    if (isLast) return;
    await sleep(pause, undefined, { signal }).catch(() => {});
  }
}
