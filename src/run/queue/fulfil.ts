import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Redis } from "ioredis";
import type { AgentFlags } from "../../agents/agent.js";
import type { AgentSpec } from "../../agents/registry.js";
import { causeOf, InputError } from "../../common/errors.js";
import { type Job, playJob } from "../job.js";
import { tokensIn } from "../survey.js";
import { acceptFiles, NO_FILES, readFiles } from "./episode-files.js";
import { keys } from "./names.js";
import { jobFrom, runOf } from "./order.js";
import type { Outcome } from "./report.js";
import { Reporter } from "./reporter.js";

/** What a worker brings to each job of one agent. */
export interface Offer {
  redis: Redis;
  agent: AgentSpec;
  flags: AgentFlags;
  stop: AbortSignal;
}

/** Plays an order in a scratch folder, and reports to its run. Undefined if no run is waiting for it. */
export async function fulfil(
  { redis, agent, flags, stop }: Offer,
  ticket: string,
  order: unknown,
): Promise<Outcome | undefined> {
  const run = runOf(order);
  if (run === undefined || !(await redis.sismember(keys.wanted(run), ticket)) || stop.aborted)
    return undefined;

  let place: { logDir: string; job: Job } | undefined;
  let logDir: string | undefined;
  const reporter = new Reporter(redis, run, ticket, () =>
    place ? readFiles(place.logDir, place.job) : NO_FILES,
  );
  // Not AbortSignal.any, which on Node 20 would tie every job's signal to the worker's for good.
  const cut = new AbortController();
  const cutShort = (): void => cut.abort();
  for (const signal of [stop, reporter.unwanted]) signal.addEventListener("abort", cutShort);
  let outcome: Outcome;
  try {
    const { job, files } = await jobFrom(order, agent, flags);
    logDir = realpathSync(mkdtempSync(join(tmpdir(), "forage-job-")));
    acceptFiles(logDir, job, files);
    place = { logDir, job };
    const { fault } = await playJob(job, logDir, cut.signal, (usage) => reporter.spend(tokensIn(usage)));
    outcome = { type: fault && cut.signal.aborted ? "handed_back" : "ended" };
  } catch (error) {
    outcome = { type: "failed", message: causeOf(error), isInput: error instanceof InputError };
  }
  stop.removeEventListener("abort", cutShort);
  // The files are read at once, so they need not outlive a wait for the queue's server.
  const finished = reporter.finish(outcome);
  if (logDir) rmSync(logDir, { recursive: true, force: true, maxRetries: 3 });
  await finished;
  return outcome;
}
