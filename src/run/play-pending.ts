import { mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { type AgentSpec, agentName } from "../agents/registry.js";
import { groupBy } from "../common/group-by.js";
import type { LoggedEnding } from "../log/endings.js";
import { Breaker } from "./breaker.js";
import type { Budget } from "./budget.js";
import { dispatch, type Executor, inProcessExecutor, type Watcher } from "./executor.js";
import type { RunFolder } from "./folder.js";
import type { Job } from "./job.js";
import { closeAttempt, type Pending } from "./pending.js";
import { jobOf } from "./plan.js";

/** A thread takes about as long to start as this many episodes do to play. */
const EPISODES_WORTH_A_THREAD = 50;

export interface RemoteOptions {
  agent: AgentSpec;
  logDir: string;
  /** The agent's episodes at once, across all workers. */
  limit: number | undefined;
  tell(message: string): void;
}

/** Opens an executor that has one agent's jobs played elsewhere. */
export type OpenExecutor = (options: RemoteOptions) => Promise<Executor>;

export interface PendingOptions {
  budget: Budget;
  stop: AbortSignal;
  onEnd(job: Job, ending: LoggedEnding): void;
  /** Takes every job, in place of this machine's threads and process. */
  remote?: OpenExecutor;
  tell(message: string): void;
}

/** Plays what is left of a run. */
export async function playPending(
  pending: readonly Pending[],
  folder: RunFolder,
  { budget, stop, onEnd, remote, tell }: PendingOptions,
): Promise<void> {
  const { logDir } = folder;
  mkdirSync(logDir, { recursive: true });
  const watcher: Watcher = {
    onEnd(job, ending) {
      onEnd(job, ending);
      budget.checkEpisode(job, ending);
    },
    onSpend: (spent) => budget.spend(spent),
  };
  const breaker = new Breaker(folder, tell);

  const play = async (part: Pending[], open: () => Promise<Executor>, signal: AbortSignal): Promise<void> => {
    if (part.length === 0 || signal.aborted) return;
    const executor = await open();
    try {
      await dispatch(jobsOf(part, logDir, breaker), executor, signal, watcher);
    } finally {
      await executor.close();
    }
  };
  if (remote) {
    // Every agent at once, so that one which no worker offers holds up no other.
    const failed = new AbortController();
    const parts = groupBy(pending, ({ slot }) => agentName(slot.arm.spec));
    await Promise.all(
      parts.map((part) => {
        const { spec: agent, jobs } = part[0]!.slot.arm;
        const signal = AbortSignal.any([
          stop,
          failed.signal,
          ...(agent.kind === "baseline" ? [] : [budget.signal]),
        ]);
        const open = async (): Promise<Executor> =>
          breaker.checkingSetup(await remote({ agent, logDir, limit: jobs, tell }));
        return play(part, open, signal).catch((error) => failed.abort(error));
      }),
    );
    failed.signal.throwIfAborted();
  } else {
    // Baselines are quick and free: they go first, and no budget holds them back.
    const baselines = pending.filter(({ slot }) => slot.arm.spec.kind === "baseline");
    const others = pending.filter(({ slot }) => slot.arm.spec.kind !== "baseline");
    for (const [part, jobs] of byJobs(baselines))
      await play(part, () => baselineExecutor(logDir, part.length, jobs), stop);
    for (const [part, jobs = 1] of byJobs(others)) {
      const here = async (): Promise<Executor> => breaker.watching(inProcessExecutor(logDir, jobs));
      await play(part, here, AbortSignal.any([stop, budget.signal]));
    }
  }
}

/** A study may let each agent play another number of episodes at once. */
function byJobs(pending: readonly Pending[]): [part: Pending[], jobs: number | undefined][] {
  return groupBy(pending, ({ slot }) => String(slot.arm.jobs)).map((part) => [part, part[0]!.slot.arm.jobs]);
}

async function baselineExecutor(
  logDir: string,
  episodes: number,
  jobs: number | undefined,
): Promise<Executor> {
  const worthwhile = Math.min(availableParallelism(), Math.ceil(episodes / EPISODES_WORTH_A_THREAD));
  const threads = Math.min(jobs ?? worthwhile, episodes, 2 * availableParallelism());
  if (threads === 1) return inProcessExecutor(logDir, 1);
  return (await import("./threads.js")).threadExecutor(logDir, threads);
}

function* jobsOf(pending: readonly Pending[], logDir: string, breaker: Breaker): Generator<Job> {
  // Episodes that always meet a fault would otherwise trip the breaker at the start of every run.
  const inOrder = pending.toSorted((a, b) => (a.faults ?? 0) - (b.faults ?? 0));
  for (const { slot, attempt, unclosed } of inOrder) {
    if (breaker.hasStopped(slot.arm.spec.label)) continue;
    if (unclosed !== undefined) closeAttempt(logDir, unclosed);
    yield jobOf(slot, attempt);
  }
}
