import { exitStatusFor, STOP_SIGNALS } from "../../common/signals.js";
import { counted, printable } from "../../common/text.js";
import { INTERRUPTED, type LoggedEnding } from "../../log/endings.js";
import { Budget, type Caps } from "../../run/budget.js";
import type { RunFolder } from "../../run/folder.js";
import type { Job } from "../../run/job.js";
import type { Pending } from "../../run/pending.js";
import { type PendingOptions, playPending } from "../../run/play-pending.js";
import { say } from "../terminal.js";
import { showProgress } from "./progress.js";

export type RunLimits = Caps & Pick<PendingOptions, "remote">;

/** Why episodes are left undone. */
export interface Shortfall {
  message: string;
  /** Set when the user stopped the run, and so wants no more from it. */
  exitCode?: number;
}

/** Playing only the losses again would flatter an agent whose framework ends them with an error. */
const REPORT_LOSSES =
  "If a command died of its agent's own limit, such as on turns, that is a loss and must not be played again: " +
  'have it append {"failure":"turn_limit"} to the file FORAGE_REPORT, and use a new --out. ' +
  "After any other fault, the run can be resumed.";

/** Plays with a progress bar, until all is done or Ctrl-C is pressed. A second Ctrl-C does not wait. */
export async function playWatched(
  pending: readonly Pending[],
  folder: RunFolder,
  limits: RunLimits,
): Promise<Shortfall | undefined> {
  const budget = new Budget(folder, limits, say);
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
  let hasCommandCrashed = false;
  const onEnd = ({ agent, map }: Job, { fault, reason, detail }: LoggedEnding): void => {
    hasCommandCrashed ||= agent.kind === "command" && reason === "crashed";
    if (!fault) left -= 1;
    else if (!faults.has(reason) && reason !== INTERRUPTED.reason) {
      faults.add(reason);
      const cause = detail ? `: ${printable(detail)}` : ".";
      progress.tell(`warning: ${agent.label} on ${map.id} was cut short by a fault (${reason})${cause}`);
    }
    if (reason !== INTERRUPTED.reason) progress.advance();
  };

  for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  await playPending(pending, folder, {
    remote: limits.remote,
    budget,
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
  const advice = hasCommandCrashed ? REPORT_LOSSES : "The same command resumes it.";
  return { message: budget.explain(undone) ?? `Faults cut the run short, with ${undone}. ${advice}` };
}

const ECHO_MS = 10_000;

/** One event, such as a lost connection, is met by each agent and each job. It is told once. */
function withoutEchoes(tell: (message: string) => void): (message: string) => void {
  const toldAt = new Map<string, number>();
  return (message) => {
    if (performance.now() - (toldAt.get(message) ?? Number.NEGATIVE_INFINITY) < ECHO_MS) return;
    toldAt.set(message, performance.now());
    tell(message);
  };
}
