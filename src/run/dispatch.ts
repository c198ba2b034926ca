import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { LoggedEnding } from "../log/endings.js";
import type { Executor } from "./executor.js";
import type { Job, SpendListener } from "./job.js";

export interface Watcher {
  onSpend: SpendListener;
  onEnd(job: Job, ending: LoggedEnding): void;
}

/**
 * Keeps an executor full until the jobs run out or `stop` aborts. An error ends the jobs that are under way,
 * and is thrown once they have closed their logs.
 */
export async function dispatch(
  jobs: Iterator<Job>,
  executor: Executor,
  stop: AbortSignal,
  watcher: Watcher,
): Promise<void> {
  const failed = new AbortController();
  const signal = AbortSignal.any([stop, failed.signal]);
  setMaxListeners(0, signal);
  const playInTurn = async (first: Job): Promise<void> => {
    try {
      for (let job: Job | undefined = first; job; job = take()) {
        watcher.onEnd(job, await executor.play(job, signal, watcher.onSpend));
        // A baseline never waits, so without this Ctrl-C would not be heard.
        await setImmediate();
      }
    } catch (error) {
      failed.abort(error);
    }
  };
  const take = (): Job | undefined => (signal.aborted ? undefined : jobs.next().value);

  const lanes: Promise<void>[] = [];
  while (lanes.length < executor.width) {
    const job = take();
    if (!job) break;
    lanes.push(playInTurn(job));
  }
  await Promise.all(lanes);
  failed.signal.throwIfAborted();
}
