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
