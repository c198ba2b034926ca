import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "bullmq";
import type { AgentSpec } from "../../agents/registry.js";
import { counted, listed } from "../../common/text.js";
import type { Flags } from "../../conditions/condition.js";
import { agentName, HEARTBEAT_MS, keys, LEASE_MS, PREFIX, queueNameOf } from "./names.js";
import { playQueuedJob } from "./play-queued-job.js";
import type { QueueServer } from "./queue-server.js";

const LOCK_MS = 5000;

export interface WorkerOptions {
  agents: readonly AgentSpec[];
  flags: Flags;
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
      const outcome = await playQueuedJob({ redis, agent, flags, stop }, id!, data).catch(warnOfQueue);
      if (outcome?.type === "ended") played += 1;
      if (outcome?.type === "failed")
        warn(`A job for ${agentName(agent)} stopped its run: ${outcome.message}`);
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
