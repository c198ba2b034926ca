import type { JsonObject } from "../common/json.js";
import type { AgentOptions, Condition, Flags } from "../conditions/condition.js";
import type { Ending } from "../log/endings.js";
import type { EpisodeContext } from "./episode-context.js";
import type { Billing } from "./price-table.js";

/** What ends an episode that the budget of steps never would. */
export type EpisodeLimits = Pick<AgentOptions<"command">, "timeout" | "maxCalls">;

/** One agent under one condition. It keeps nothing between episodes, and may play several at once. */
export interface Agent {
  /** Its part of the condition: whatever could change its results, and never a key or a URL. */
  readonly settings: JsonObject;
  /**
   * What becomes of an episode that a fault or a stop cut short: it goes on in the same log, or it starts
   * again in a new one while the first stays on record.
   */
  readonly afterInterruption: "continue" | "restart";
  /** How its cost can be known without `--price`. */
  readonly billing?: Billing;
  /** Whether `--seed` can change its play. */
  readonly isSeeded?: boolean;
  /** Throws, with the way to fix it, if a program, login or key is missing. Runs once, before any episode. */
  check?(): Promise<void>;
  /**
   * Plays the episode from where it stands, and says why it stopped: `PLAYED_OUT`, a failure of its
   * own, or a fault. It throws only for what must stop the whole run, such as a bad key. Once `signal`
   * aborts, it ends whatever it started and returns a fault.
   */
  play(context: EpisodeContext, signal: AbortSignal): Promise<Ending>;
  /** The ending of an episode whose runner was killed, if its log and transcript already decide it. */
  review?(logDir: string, session: string): Ending | undefined;
}

/** Makes an agent from what follows `KIND:` in its name. Bad flags are refused here, with no side effects. */
export type AgentFactory = (name: string, flags: Flags, condition: Condition) => Agent;
