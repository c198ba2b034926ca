import type { Status } from "../worlds/game.js";

interface Meaning {
  /**
   * An ending that is the agent's doing is a failure: it counts against success, and is never played again.
   * One that is a provider's or a machine's is a fault: it is set apart, and the episode is tried again.
   */
  blame: "nobody" | "agent" | "provider" | "machine";
  /** Whether a failure comes of a limit on the model or the run, rather than of its moves. */
  isLimit?: true;
}

/** Every reason for which a runner stops playing an episode. */
const REASONS = {
  /** The rules of the world ended it. */
  played_out: { blame: "nobody" },

  context_overflow: { blame: "agent", isLimit: true },
  output_limit: { blame: "agent", isLimit: true },
  timeout: { blame: "agent", isLimit: true },
  max_calls: { blame: "agent", isLimit: true },
  turn_limit: { blame: "agent", isLimit: true },
  no_action: { blame: "agent" },
  malformed_call: { blame: "agent" },
  stopped_early: { blame: "agent" },
  tainted: { blame: "agent" },

  rate_limit: { blame: "provider" },
  server_error: { blame: "provider" },
  connection: { blame: "provider" },
  provider_error: { blame: "provider" },
  content_filter: { blame: "provider" },
  /** A request was refused for a cause that forage cannot name. */
  refused: { blame: "provider" },

  no_server: { blame: "machine" },
  /** An assistant kept forage's tools from its model. */
  no_tools: { blame: "machine" },
  crashed: { blame: "machine" },
  worker_lost: { blame: "machine" },
  interrupted: { blame: "machine" },
} as const satisfies Record<string, Meaning>;

export type Reason = keyof typeof REASONS;
export const REASON_NAMES = Object.keys(REASONS) as Reason[];

/** An ending as a log holds it. Another version may have written it, so any reason goes, and `fault` decides. */
export interface LoggedEnding {
  reason: string;
  fault?: true;
  detail?: string;
  /** Set on a fault that looks like an error of the set-up. Only the run can tell, by its other logs. */
  suspects_setup?: true;
}

/** Why a runner stopped playing an episode. Make one with `endedBy`, which knows who is to blame. */
export interface Ending extends LoggedEnding {
  reason: Reason;
}

export function endedBy(reason: Reason, detail?: string): Ending {
  const { blame } = REASONS[reason];
  const isFault = blame === "provider" || blame === "machine";
  return { reason, ...(isFault && { fault: true }), ...(detail !== undefined && { detail }) };
}

export const PLAYED_OUT: Ending = endedBy("played_out");
export const INTERRUPTED: Ending = endedBy("interrupted");

export function isLimit(reason: string | undefined): boolean {
  return (REASONS as Record<string, Meaning | undefined>)[reason ?? ""]?.isLimit === true;
}

/**
 * How a runner's attempt at an episode ended, even if the runner was killed before it could log that.
 * A result that was reached stands, or a kill would give the agent a second try. But that of an agent which
 * may use no other tools stands only once `review` has checked its transcript, as only a runner can.
 */
export function endingOfAttempt(
  { ending, status }: { ending: LoggedEnding | undefined; status: Status },
  { agent_settings }: { agent_settings?: { allow_tools?: unknown } },
  review?: () => Ending | undefined,
): LoggedEnding {
  const isUnchecked = !review && agent_settings?.allow_tools === false;
  return ending ?? review?.() ?? (status === "open" || isUnchecked ? INTERRUPTED : PLAYED_OUT);
}
