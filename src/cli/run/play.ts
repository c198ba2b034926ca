import { exitStatusFor, STOP_SIGNALS } from "../../common/signals.js";
import { counted, printable } from "../../common/text.js";
import { INTERRUPTED, type LoggedEnding } from "../../log/endings.js";
import type { RunFolder } from "../../run/folder.js";
import type { Job } from "../../run/job.js";
import type { Pending } from "../../run/pending.js";
import { type PlayOptions, playPending } from "../../run/play-pending.js";
import { showProgress } from "./progress.js";
import { withoutEchoes } from "./queue.js";

export type Limits = Pick<PlayOptions, "jobs" | "tokenBudget" | "remote">;

/** Why episodes are left undone. */
export interface Shortfall {
  message: string;
  /** Set when the user stopped the run, and so wants no more from it. */
  exitCode?: number;
}

/** Plays with a progress bar, until all is done or Ctrl-C is pressed. A second Ctrl-C does not wait. */
export async function playWatched(
  pending: readonly Pending[],
  folder: RunFolder,
  limits: Limits,
): Promise<Shortfall | undefined> {
  const stop = new AbortController();
  const progress = showProgress(pending.length);
  let exitCode: number | undefined;
  const onSignal = (signal: NodeJS.Signals): void => {
    if (exitCode !== undefined) process.exit(exitCode);
    exitCode = exitStatusFor(signal);
    stop.abort();
  };
  let left = pending.length;
  const faults = new Set<string>();
  const onEnd = ({ agent, map }: Job, { fault, reason, detail }: LoggedEnding): void => {
    if (!fault) left -= 1;
    else if (!faults.has(reason) && reason !== INTERRUPTED.reason) {
      faults.add(reason);
      const cause = detail ? `: ${printable(detail)}` : ".";
      progress.tell(`warning: ${agent.label} on ${map.id} was cut short by a fault (${reason})${cause}`);
    }
    if (reason !== INTERRUPTED.reason) progress.advance();
  };

  for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  const spent = await playPending(pending, folder, {
    ...limits,
    stop: stop.signal,
    tell: withoutEchoes(progress.tell),
    onEnd,
  }).finally(() => {
    progress.stop();
    for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
  });
  const undone = `${counted(left, "episode")} left`;
  if (exitCode !== undefined)
    return {
      exitCode,
      message: `Stopped with ${undone}. Nothing is lost: the same command resumes the run.`,
    };
  if (left === 0) return undefined;
  if (spent === undefined)
    return { message: `Faults cut the run short, with ${undone}. The same command resumes it.` };
  return {
    message: `--token-budget ${limits.tokenBudget} is used up, with ${spent} tokens spent and ${undone}. Raise it to resume.`,
  };
}
