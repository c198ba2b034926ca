import { statSync } from "node:fs";
import { hostname } from "node:os";
import { agentName, createAgent } from "../../agents/registry.js";
import { digest } from "../../common/digest.js";
import { endedBy, endingOfAttempt, INTERRUPTED, type LoggedEnding } from "../../log/endings.js";
import type { Executor } from "../executor.js";
import { type Job, openContext, type SpendListener } from "../job.js";
import { nextAttempt } from "../plan.js";
import type { RemoteOptions } from "../play-pending.js";
import { Channel } from "./channel.js";
import { readFiles } from "./episode-files.js";
import { jobMessageOf } from "./job-message.js";
import { JobTracker } from "./job-tracker.js";
import { queueNameOf } from "./names.js";
import type { QueueServer } from "./queue-server.js";
import { RemoteJob } from "./remote-job.js";

/** How many of an agent's jobs are in the queue at a time, when nothing else limits them. */
const WINDOW = 1024;
/** An episode that kills each worker that takes it must not go on to kill them all, again and again. */
const MOST_LOSSES = 4;
const WORKER_LOST = endedBy("worker_lost");

/** Has one agent's jobs played by workers. The run's folder is the only record: the queue just carries. */
export async function queueExecutor(
  server: QueueServer,
  { agent, logDir, limit, tell }: RemoteOptions,
): Promise<Executor> {
  const queue = queueNameOf(agent);
  // The same after a restart, so that the new process at once withdraws the jobs of the one that died.
  const { dev, ino } = statSync(logDir);
  const run = digest([hostname(), logDir, dev, ino, queue]);
  const channel = await Channel.open(server, queue, run, limit);
  server.narrate(channel.redis, tell);
  const tracker = new JobTracker(server, channel, () =>
    tell(
      `Waiting for a worker that offers ${agentName(agent)}. Start one with "forage worker --queue URL --agent …".`,
    ),
  );

  const play = async (first: Job, signal: AbortSignal, onSpend: SpendListener): Promise<LoggedEnding> => {
    let job = first;
    for (let trips = 0, losses = 0; ; trips++) {
      const remoteJob = new RemoteJob(job, logDir, onSpend);
      const message = await jobMessageOf(run, job, readFiles(logDir, job));
      const result = await tracker.send(remoteJob, message, trips > 0, signal);
      if (typeof result !== "string") return result;
      if (signal.aborted && result !== "lost") return INTERRUPTED;
      if (result === "unstarted") continue;
      const isLast = signal.aborted || (result === "lost" && ++losses === MOST_LOSSES);
      const next = await afterBreak(job, logDir, signal.aborted ? INTERRUPTED : WORKER_LOST, isLast);
      if ("reason" in next) return next;
      if (result === "lost")
        tell(`warning: The worker ${remoteJob.worker} has gone silent. Its jobs go to others.`);
      job = next;
    }
  };
  return { width: limit ?? WINDOW, play, close: () => tracker.close() };
}

/** Records that a job broke off, and returns it as it goes out again, or else its ending. */
async function afterBreak(
  job: Job,
  logDir: string,
  fault: LoggedEnding,
  isLast: boolean,
): Promise<Job | LoggedEnding> {
  const agent = await createAgent(job.agent, job.flags, job.condition);
  const context = openContext(job, agent, logDir);
  try {
    const { episode, header } = context;
    const ending = endingOfAttempt(episode, header, () => agent.review?.(logDir, job.session));
    if (!episode.ending) context.end(ending === INTERRUPTED ? fault : ending);
    if (!ending.fault) return ending;
    if (isLast) return fault;
    if (agent.afterInterruption === "restart") return nextAttempt(job);
    context.note({ attempt: (episode.notedAttempt ?? job.attempt) + 1 });
    return job;
  } finally {
    context.close();
  }
}
