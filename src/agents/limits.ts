import { decimalNumber, wholeNumber } from "../common/number.js";
import type { AgentFlags } from "./agent.js";

const DEFAULT_TIMEOUT_SECONDS = 3600;
const DEFAULT_MAX_CALLS = 1000;

/** What ends an episode that the budget of steps never would. */
export interface Limits {
  timeoutSeconds: number;
  /** Of the calls that take no step. */
  maxCalls: number;
}

export function limitsOf({ timeout, maxCalls }: AgentFlags): Limits {
  return {
    timeoutSeconds: decimalNumber("--timeout", String(timeout ?? DEFAULT_TIMEOUT_SECONDS), 0.001, 2e6),
    maxCalls: wholeNumber("--max-calls", String(maxCalls ?? DEFAULT_MAX_CALLS), 1),
  };
}
