import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { LoggedEnding } from "../log/endings.js";
import { type Job, playJob, type SpendListener } from "./job.js";

/** A place where jobs are played. Wherever that is, their logs and transcripts end up in the run's folder. */
export interface Executor {
  /** How many jobs it is given at a time. */
  readonly width: number;
  /**
   * Resolves once the job's log is in the folder, and soon after `signal` aborts, then with a fault.
   * What it throws stops the whole run.
   */
  play(job: Job, signal: AbortSignal, onSpend: SpendListener): Promise<LoggedEnding>;
  close(): Promise<void>;
}

/** Plays in this thread, which suits agents that spend their time waiting. */
export function inProcessExecutor(logDir: string, width: number): Executor {
  return {
    width,
    play: (job, signal, onSpend) => playJob(job, logDir, signal, onSpend),
    close: async () => {},
  };
}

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
