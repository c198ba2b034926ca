import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Redis } from "ioredis";
import type { AgentSpec } from "../../agents/registry.js";
import { causeOf, InputError } from "../../common/errors.js";
import type { Flags } from "../../conditions/condition.js";
import { type Job, playJob } from "../job.js";
import { tokensIn } from "../pending.js";
import { acceptFiles, NO_FILES, readFiles } from "./episode-files.js";
import { jobFrom, runOf } from "./job-message.js";
import { keys } from "./names.js";
import type { JobResult } from "./progress-message.js";
import { ProgressSender } from "./progress-sender.js";

/** What a worker brings to each job of one agent. */
export interface Offer {
  redis: Redis;
  agent: AgentSpec;
  flags: Flags;
  stop: AbortSignal;
}

/** Plays a job message in a scratch folder, and reports to its run. Undefined if no run is waiting for it. */
export async function playQueuedJob(
  { redis, agent, flags, stop }: Offer,
  ticket: string,
  message: unknown,
): Promise<JobResult | undefined> {
  const run = runOf(message);
  if (run === undefined || !(await redis.sismember(keys.wanted(run), ticket)) || stop.aborted)
    return undefined;

  let place: { logDir: string; job: Job } | undefined;
  let logDir: string | undefined;
  const sender = new ProgressSender(redis, run, ticket, () =>
    place ? readFiles(place.logDir, place.job) : NO_FILES,
  );
  // Not AbortSignal.any, which on Node 20 would tie every job's signal to the worker's for good.
  const cut = new AbortController();
  const cutShort = (): void => cut.abort();
  for (const signal of [stop, sender.unwanted]) signal.addEventListener("abort", cutShort);
  let outcome: JobResult;
  try {
    const { job, files } = await jobFrom(message, agent, flags);
    logDir = realpathSync(mkdtempSync(join(tmpdir(), "forage-job-")));
    acceptFiles(logDir, job, files);
    place = { logDir, job };
    const { fault } = await playJob(job, logDir, cut.signal, (usage) => sender.spend(tokensIn(usage)));
    outcome = { type: fault && cut.signal.aborted ? "handed_back" : "ended" };
  } catch (error) {
    outcome = { type: "failed", message: causeOf(error), isInput: error instanceof InputError };
  }
  stop.removeEventListener("abort", cutShort);
  // The files are read at once, so they need not outlive a wait for the queue's server.
  const finished = sender.finish(outcome);
  if (logDir) rmSync(logDir, { recursive: true, force: true, maxRetries: 3 });
  await finished;
  return outcome;
}
