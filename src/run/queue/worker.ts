import { once, setMaxListeners } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "bullmq";
import type { Redis } from "ioredis";
import { type AgentSpec, agentName } from "../../agents/registry.js";
import { causeOf, InputError } from "../../common/errors.js";
import { counted, listed } from "../../common/text.js";
import type { Sweep } from "../arms.js";
import { type Job, playJob } from "../job.js";
import { acceptFiles, NO_FILES, readFiles } from "./episode-files.js";
import { jobFrom, runOf } from "./job-message.js";
import { HEARTBEAT_MS, keys, LEASE_MS, PREFIX, queueNameOf } from "./names.js";
import { type JobResult, ProgressSender } from "./progress.js";
import type { QueueServer } from "./queue-server.js";

const LOCK_MS = 5000;

export interface WorkerOptions {
  agents: readonly AgentSpec[];
  flags: Sweep;
  /** Episodes at once, for each agent. */
  jobs: number;
  stop: AbortSignal;
  tell(message: string): void;
}

/** Plays jobs until `stop` aborts, and then hands back those under way with all that they have done. */
export async function work(
  server: QueueServer,
  { agents, flags, jobs, stop, tell }: WorkerOptions,
): Promise<void> {
  const redis = await server.connect();
  server.narrate(redis, tell);
  setMaxListeners(0, stop, redis);
  const offered = new Map(agents.map((agent) => [queueNameOf(agent), agent]));
  let played = 0;
  let lastWarning: string | undefined;
  const warn = (message: string): void => {
    if (message !== lastWarning) tell(`warning: ${message}`);
    lastWarning = message;
  };
  const warnOfQueue = (error: unknown): void => warn(`The queue failed: ${server.explain(error)}.`);

  const workers = [...offered].map(([queue, agent]) => {
    const take = async ({ id, data }: { id?: string; data: unknown }): Promise<void> => {
      const result = await playQueuedJob({ redis, agent, flags, stop }, id!, data).catch(warnOfQueue);
      if (result?.type === "ended") played += 1;
      if (result?.type === "failed") warn(`A job for ${agentName(agent)} stopped its run: ${result.message}`);
    };
    // A job whose worker has died is dropped here, and its run sends it again with the episode so far.
    // Errors are of lost locks and connections, which that fixes too.
    return new Worker(queue, take, {
      connection: redis,
      prefix: PREFIX,
      concurrency: jobs,
      lockDuration: LOCK_MS,
      stalledInterval: HEARTBEAT_MS,
      maxStalledCount: 0,
      drainDelay: 1,
      runRetryDelay: HEARTBEAT_MS,
    }).on("error", () => {});
  });
  const advertise = (): void => {
    if (redis.status !== "ready") return;
    for (const queue of offered.keys()) redis.set(keys.offered(queue), "", "PX", LEASE_MS).catch(warnOfQueue);
  };
  const heartbeat = setInterval(advertise, HEARTBEAT_MS);
  advertise();
  tell(`Ready for jobs from ${server.shown}: ${listed([...offered.values()].map(agentName), "and")}.`);

  if (!stop.aborted) await once(stop, "abort");
  clearInterval(heartbeat);
  const closed = Promise.allSettled(workers.map((worker) => worker.close()));
  await Promise.race([closed, sleep(LEASE_MS, undefined, { ref: false })]);
  redis.disconnect();
  tell(`Stopped after ${counted(played, "episode")}.`);
}

/** What a worker brings to each job of one agent. */
interface Offer {
  redis: Redis;
  agent: AgentSpec;
  flags: Sweep;
  stop: AbortSignal;
}

/** Plays a job message in a scratch folder, and sends its progress to its run. Undefined if no run is waiting for it. */
async function playQueuedJob(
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
  let result: JobResult;
  try {
    const { job, files } = await jobFrom(message, agent, flags);
    logDir = realpathSync(mkdtempSync(join(tmpdir(), "forage-job-")));
    acceptFiles(logDir, job, files);
    place = { logDir, job };
    const { fault } = await playJob(job, logDir, cut.signal, (spent) => sender.spend(spent));
    result = { type: fault && cut.signal.aborted ? "handed_back" : "ended" };
  } catch (error) {
    result = { type: "failed", message: causeOf(error), isInput: error instanceof InputError };
  }
  stop.removeEventListener("abort", cutShort);
  // The files are read at once, so they need not outlive a wait for the queue's server.
  const finished = sender.finish(result);
  if (logDir) rmSync(logDir, { recursive: true, force: true, maxRetries: 3 });
  await finished;
  return result;
}
