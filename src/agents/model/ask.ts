import { setTimeout as sleep } from "node:timers/promises";
import { APICallError, type LanguageModelV3GenerateResult } from "@ai-sdk/provider";
import { causeOf, errorCode } from "../../common/errors.js";
import { excerptOf, type Hide } from "../../common/secrets.js";
import { type Ending, endedBy, INTERRUPTED } from "../../log/endings.js";
import { classify, isSetupKind, type ProviderError, type SetupKind, setupError } from "../provider-error.js";
import type { Model, ModelInput } from "./model.js";

const FIRST_WAIT_MS = { rate_limit: 1000, other: 500 };
const LONGEST_BACKOFF_MS = 60_000;
const LONGEST_RETRY_AFTER_MS = 15 * 60_000;
const NOBODY_THERE = new Set(["ECONNREFUSED", "ENOTFOUND"]);
const PASSING = /server_error|rate_limit_exceeded/;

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
  request: ModelInput,
  secondsLeft: number,
  signal: AbortSignal,
): Promise<Answer | Ending> {
  for (let attempt = 0; !signal.aborted; attempt++) {
    const error = await askOnce(model, request, secondsLeft, signal);
    if (!("kind" in error)) return error;
    const { kind, detail } = error;
    const waitMs = waitBefore(attempt, error);
    if (isSetupKind(kind)) {
      if (attempt >= retriesFor(model, kind)) throw setupError(kind, adviceFor(model, kind, detail));
    } else {
      const ending = endedBy(kind, detail);
      if (!ending.fault || attempt >= model.options.retries || waitMs > LONGEST_RETRY_AFTER_MS) return ending;
    }
    model.warnOnce(`got no answer (${detail}), and is tried again in ${Math.ceil(waitMs / 1000)} s.`, kind);
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
  return INTERRUPTED;
}

async function askOnce(
  model: Model,
  request: ModelInput,
  secondsLeft: number,
  signal: AbortSignal,
): Promise<Answer | Ending | ProviderError> {
  const timedOut = endedBy("timeout", `The model took more than ${model.options.timeout} s.`);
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
    return stop.signal.aborted ? timedOut : requestError(error, model.endpoint.hide);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

/** Jitter only lengthens a wait, so that parallel episodes spread out and none comes back early. */
function waitBefore(attempt: number, { kind, retryAfterMs }: ProviderError): number {
  const jitter = 1 + Math.random() / 4;
  if (retryAfterMs !== undefined) return retryAfterMs + 100 * jitter;
  const first = kind === "rate_limit" ? FIRST_WAIT_MS.rate_limit : FIRST_WAIT_MS.other;
  return Math.min(first * 2 ** attempt, LONGEST_BACKOFF_MS) * jitter;
}

function retriesFor({ endpoint, options: { retries } }: Model, kind: SetupKind): number {
  if (kind !== "unreachable") return 0;
  // A server that has answered may be restarting. One that never has is most likely a wrong address.
  return answering.has(endpoint.origin) ? retries : Math.min(retries, 2);
}

function adviceFor({ name, endpoint }: Model, kind: SetupKind, detail: string): string {
  const refused = `${endpoint.origin} refused ${name} (${detail}).`;
  const hasVersion = /\/v\d/.test(new URL(endpoint.access.baseURL).pathname);
  return {
    unreachable: `${endpoint.origin} cannot be reached (${detail}). Check the server and its URL, then run the same command again.`,
    no_credit: `${refused} Add credit, then run the same command again.`,
    bad_key: `${refused} Check the key in ${endpoint.keyVariable}.`,
    not_found: `${refused} Check the model's id, and ${hasVersion ? "any --base-url" : "the --base-url: most servers need /v1 at its end"}.`,
    bad_request: `${refused} Check the model's id and its flags. A model that cannot call tools needs --protocol text, and the voxel world needs one that takes pictures.`,
  }[kind];
}

/** What the AI SDK threw, with a `detail` that is safe to show and to log. */
export function requestError(error: unknown, hide: Hide): ProviderError {
  const shown = (text: string): string => excerptOf(text, hide);
  if (!APICallError.isInstance(error)) return { kind: "server_error", detail: shown(causeOf(error)) };
  const { statusCode: status, message, responseBody = "", responseHeaders = {} } = error;
  // For a Responses answer that failed under status 200, the SDK gives status 400 and the body parsed.
  const isParsed = typeof responseBody !== "string";
  const body = isParsed ? JSON.stringify((responseBody as { error?: unknown }).error ?? null) : responseBody;
  if (status === undefined || (status < 300 && body === "")) {
    const cause = error.cause ?? error;
    const code = errorCode(cause) ?? "";
    return {
      kind: NOBODY_THERE.has(code) ? "unreachable" : "connection",
      detail: shown(causeOf(cause) || code),
    };
  }
  // The SDK reads the message only from an error of the provider's own shape.
  const said = error.data === undefined && body !== "" ? body : message;
  return {
    kind: classify("server", isParsed && PASSING.test(body) ? 500 : status, `${message} ${body}`),
    detail: shown(`HTTP ${status}: ${said}`),
    retryAfterMs: retryAfterMs(responseHeaders, body),
  };
}

/** Google gives the wait in the body. */
function retryAfterMs(headers: Record<string, string>, body: string): number | undefined {
  const after = headers["retry-after"] || undefined;
  const readings = [
    Number(headers["retry-after-ms"] || undefined),
    Number(after) * 1000,
    after?.includes(":") ? Math.max(0, Date.parse(after) - Date.now()) : Number.NaN,
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  return readings.find((ms) => ms >= 0);
}
