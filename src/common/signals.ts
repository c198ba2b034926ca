import { constants } from "node:os";

/** The signals by which a person or a supervisor asks a process to stop. */
export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The status by which a shell knows that a process stopped on a signal. */
export function exitStatusFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}
