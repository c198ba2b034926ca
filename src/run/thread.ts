import { BroadcastChannel } from "node:worker_threads";
import { InputError, JobError } from "../common/errors.js";
import type { LoggedEnding } from "../log/endings.js";
import { type Job, playJob } from "./job.js";

export interface ThreadTask {
  job: Job;
  logDir: string;
  /** Shared memory, set to 1 on a stop. A thread that was still starting has missed the broadcast. */
  stopped: Uint8Array;
}

/** An error loses its class between threads, so one that is meant for the user travels as data. */
export type ThreadResult = { ending: LoggedEnding } | { message: string; isInput: boolean };

const stop = new AbortController();
let channel: BroadcastChannel | undefined;

/** What a worker thread does with each job. */
export default async function playOnThread({ job, logDir, stopped }: ThreadTask): Promise<ThreadResult> {
  channel ??= new BroadcastChannel(logDir);
  channel.onmessage = () => stop.abort();
  if (Atomics.load(stopped, 0) === 1) stop.abort();
  try {
    return { ending: await playJob(job, logDir, stop.signal) };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof JobError)) throw error;
    return { message: error.message, isInput: error instanceof InputError };
  }
}
