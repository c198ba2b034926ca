import { setTimeout as sleep } from "node:timers/promises";
import type { LanguageModelV3GenerateResult } from "@ai-sdk/provider";
import { InputError, JobError } from "../../common/errors.js";
import { type Ending, INTERRUPTED } from "../../log/records.js";
import type { Model, ModelRequest } from "./model.js";
import { type Trouble, troubleOf } from "./trouble.js";

const FIRST_WAIT_MS = { rate_limit: 1000, other: 500 };
const LONGEST_BACKOFF_MS = 60_000;
const LONGEST_RETRY_AFTER_MS = 15 * 60_000;

/** The servers that have answered this process. */
const answering = new Set<string>();

export interface Answer {
  result: LanguageModelV3GenerateResult;
  /** Of the request that was answered. Failed ones and waits are not the model's time. */
  seconds: number;
}

/** Gets one answer, trying again after faults, or says why the episode ends. Throws if the run must stop. */
export async function ask(
  model: Model,
  request: ModelRequest,
  secondsLeft: number,
  signal: AbortSignal,
): Promise<Answer | Ending> {
  for (let attempt = 0; !signal.aborted; attempt++) {
    const outcome = await askOnce(model, request, secondsLeft, signal);
    if (!("kind" in outcome)) return outcome;
    const { kind, detail } = outcome;
    if (kind === "context_overflow") return { reason: kind, detail };
    stopIfHopeless(model, outcome, attempt);
    const waitMs = waitBefore(attempt, outcome);
    if (attempt >= model.options.retries || waitMs > LONGEST_RETRY_AFTER_MS) {
      return { reason: kind, fault: true, detail };
    }
    model.warnOnce(`got no answer (${detail}), and is tried again in ${Math.ceil(waitMs / 1000)} s.`, kind);
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
  return INTERRUPTED;
}

async function askOnce(
  model: Model,
  request: ModelRequest,
  secondsLeft: number,
  signal: AbortSignal,
): Promise<Answer | Ending | Trouble> {
  const timedOut = {
    reason: "timeout",
    detail: `The model took more than ${model.options.timeout} s.`,
  };
  if (secondsLeft <= 0) return timedOut;
  // On Node 20, AbortSignal.any keeps every signal made from a long-lived one.
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = setTimeout(abort, Math.min(secondsLeft * 1000, 2 ** 31 - 1));
  signal.addEventListener("abort", abort);
  const start = performance.now();
  try {
    const result = await model.generate(request, stop.signal);
    answering.add(model.endpoint.origin);
    const { raw, unified } = result.finishReason;
    if (raw === "error" || (raw == null && unified === "other" && result.content.length === 0)) {
      return { kind: "server_error", detail: "The server failed in the middle of its answer." };
    }
    return { result, seconds: Math.round(performance.now() - start) / 1000 };
  } catch (error) {
    if (signal.aborted) return INTERRUPTED;
    return stop.signal.aborted ? timedOut : troubleOf(error, model.endpoint.hide);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

/** Jitter only lengthens a wait, so that parallel episodes spread out and none comes back early. */
function waitBefore(attempt: number, { kind, retryAfterMs }: Trouble): number {
  const jitter = 1 + Math.random() / 4;
  if (retryAfterMs !== undefined) return retryAfterMs + 100 * jitter;
  const first = kind === "rate_limit" ? FIRST_WAIT_MS.rate_limit : FIRST_WAIT_MS.other;
  return Math.min(first * 2 ** attempt, LONGEST_BACKOFF_MS) * jitter;
}

function stopIfHopeless(
  { name, endpoint, options }: Model,
  { kind, detail }: Trouble,
  attempt: number,
): void {
  // A server that has answered may be restarting. One that never has is most likely a wrong address.
  const patience = answering.has(endpoint.origin) ? options.retries : Math.min(options.retries, 2);
  if (kind === "unreachable" && attempt >= patience) {
    throw new JobError(
      `${endpoint.origin} cannot be reached (${detail}). Check the server and its URL, then run the same command again.`,
    );
  }
  const said = `${endpoint.origin} refused ${name} (${detail}).`;
  if (kind === "no_credit") throw new JobError(`${said} Add credit, then run the same command again.`);
  if (kind === "bad_key") throw new InputError(`${said} Check the key in ${endpoint.keyVariable}.`);
  if (kind === "not_found") {
    const hasVersion = /\/v\d/.test(new URL(endpoint.access.baseURL).pathname);
    const url = hasVersion ? "any --base-url" : "the --base-url: most servers need /v1 at its end";
    throw new InputError(`${said} Check the model's id, and ${url}.`);
  }
  if (kind === "bad_request") {
    throw new InputError(
      `${said} Check the model's id and its flags. A model that cannot call tools needs --protocol text, and the voxel world needs one that takes pictures.`,
    );
  }
}
