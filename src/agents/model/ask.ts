import { setTimeout as sleep } from "node:timers/promises";
import { type Ending, endedBy, INTERRUPTED } from "../../log/endings.js";
import type { Usage } from "../../log/records.js";
import { awakeMs } from "../awake-clock.js";
import { SHARED_CACHE_FULL } from "../error-wordings.js";
import { isSetupKind, isSuspected, type SetupKind, setupError } from "../provider-error.js";
import { readAnswer, usageOf } from "./answer.js";
import type { Model, ModelInput } from "./model.js";
import { type RequestError, requestError } from "./request-error.js";
import type { Answer } from "./turn.js";

const FIRST_WAIT_MS = { rate_limit: 1000, other: 500 };
/** Waiting longer makes a refusal no likelier to pass. */
const WAIT_AFTER_REFUSAL_MS = 250;
const LONGEST_BACKOFF_MS = 60_000;
const LONGEST_RETRY_AFTER_MS = 15 * 60_000;
const LONGEST_REQUEST_SECONDS = 2 * 3600;
const DEADLINE_CHECK_MS = 100;
/** About the size of a first prompt. A cap on the answer that is larger is the main cause of its overflow. */
const LARGE_OUTPUT_CAP = 1024;

export interface Question {
  /** Called for each try, since a refusal may show that the server wants another form. */
  request(): ModelInput;
  /** Whether the model has yet to answer in this conversation. */
  isFirst: boolean;
  /** Hears of the tokens of an answer that was paid for and cannot be played. */
  onWaste(usage: Usage): void;
  signal: AbortSignal;
}

/** Gets one answer, trying again after faults, or says why the episode ends. Throws if the set-up is at fault. */
export async function ask(model: Model, question: Question): Promise<Answer | Ending> {
  const { server } = model;
  const { signal } = question;
  for (let retries = 0; !signal.aborted; ) {
    const quirks = new Set(server.quirks);
    const reply = await server.inTurn(() => askOnce(model, question));
    if (!("kind" in reply)) return reply;
    if (model.learnFrom(reply, quirks)) continue;

    const { kind, detail } = reply;
    if (kind === "context_overflow" && question.isFirst) checkRoomForAnswer(model, detail);
    const waitMs = waitBefore(retries, reply);
    if (isSetupKind(kind)) {
      if (retries >= retriesFor(model, kind, question))
        throw setupError(kind, adviceFor(model, kind, detail));
    } else {
      const ending = endedBy(kind, detail);
      if (!ending.fault || retries >= model.options.retries || waitMs > LONGEST_RETRY_AFTER_MS) return ending;
    }
    retries += 1;
    model.warnOnce(`got no answer (${detail}), and is tried again in ${Math.ceil(waitMs / 1000)} s.`, kind);
    if (SHARED_CACHE_FULL.test(detail)) {
      server.takesOneAtATime = true;
      model.warnOnce(
        "has filled its server's cache, so requests now go one at a time. Give it a larger context.",
      );
    }
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
  return INTERRUPTED;
}

async function askOnce(model: Model, question: Question): Promise<Answer | Ending | RequestError> {
  const { signal } = question;
  if (signal.aborted) return INTERRUPTED;
  const request = question.request();
  const start = awakeMs();
  const seconds = (): number => Math.round(awakeMs() - start) / 1000;
  // Only an answer shows that the time was the model's, so one that is late is waited for.
  const patience = Math.min(2 * model.options.timeout, LONGEST_REQUEST_SECONDS);
  // On Node 20, AbortSignal.any keeps every signal made from a long-lived one.
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const deadline = setInterval(() => seconds() > patience && abort(), DEADLINE_CHECK_MS);
  signal.addEventListener("abort", abort);
  try {
    const result = await model.generate(request, stop.signal);
    model.server.hasAnswered = true;
    const answer = readAnswer(model, result, seconds());
    if ("kind" in answer) question.onWaste(usageOf(result));
    return answer;
  } catch (thrown) {
    if (signal.aborted) return INTERRUPTED;
    if (stop.signal.aborted) {
      return { kind: "connection", detail: `The server sent no answer in ${patience} s.`, retryAfterMs: 0 };
    }
    const error = requestError(thrown, model.endpoint.hide);
    if (error.kind !== "malformed_call") return error;
    // With no tools on offer, a parser that fails may as well have failed on a sound move.
    if (!request.tools && !/tool|function/i.test(error.detail)) return { ...error, kind: "server_error" };
    return { content: [], usage: {}, seconds: seconds(), malformed: error.detail, warnings: [] };
  } finally {
    clearInterval(deadline);
    signal.removeEventListener("abort", abort);
  }
}

/** A first request that overflows for the room that it asks for its answer would do so in every episode. */
function checkRoomForAnswer(model: Model, detail: string): void {
  const { outputCap } = model;
  const namesCap = /max_\w*tokens|completion|output/i.test(detail);
  if (outputCap !== undefined && (outputCap >= LARGE_OUTPUT_CAP || namesCap)) {
    throw setupError(
      "bad_request",
      `${model.name} has no room for the first prompt and an answer of ${outputCap} tokens (${detail}). ` +
        "Lower --max-output-tokens, or give its server a larger context.",
    );
  }
  model.warnOnce("has no room for even the first prompt. Give its server a larger context.");
}

/** Jitter only lengthens a wait, so that parallel episodes spread out and none comes back early. */
function waitBefore(retries: number, { kind, retryAfterMs }: RequestError): number {
  const jitter = 1 + Math.random() / 4;
  if (retryAfterMs !== undefined) return retryAfterMs + 100 * jitter;
  if (kind === "refused" || kind === "content_filter" || isSuspected(kind))
    return WAIT_AFTER_REFUSAL_MS * jitter;
  const first = kind === "rate_limit" ? FIRST_WAIT_MS.rate_limit : FIRST_WAIT_MS.other;
  return Math.min(first * 2 ** retries, LONGEST_BACKOFF_MS) * jitter;
}

function retriesFor({ server, options: { retries } }: Model, kind: SetupKind, { isFirst }: Question): number {
  const hasWorked = server.hasAnswered || !isFirst;
  // A server that has answered may be restarting. One that never has is most likely a wrong address.
  if (kind === "unreachable") return hasWorked ? retries : Math.min(retries, 2);
  return hasWorked && isSuspected(kind) ? retries : 0;
}

function adviceFor({ name, endpoint }: Model, kind: SetupKind, detail: string): string {
  const { origin, keyVariable, proxyVariable } = endpoint;
  const refused = `${origin} refused ${name} (${detail}).`;
  const again = "then run the same command again.";
  const hasVersion = /\/v\d/.test(new URL(endpoint.access.baseURL).pathname);
  return {
    unreachable: `${origin} cannot be reached (${detail}). Check the server and its URL${proxyVariable ? `, and the proxy in ${proxyVariable}` : ""}, ${again}`,
    no_credit: `${refused} Add credit or raise the account's spend limit, ${again}`,
    daily_quota: `${refused} Its daily quota is used up. Wait for the next day or raise the quota, ${again}`,
    bad_key: `${refused} Check the key in ${keyVariable}.`,
    forbidden: `${refused} Check the key in ${keyVariable}, and that it may use this model.`,
    not_found: `${refused} Check the model's id, and ${hasVersion ? "any --base-url" : "the --base-url: most servers need /v1 at its end"}.`,
    bad_request: `${refused} Check the model's id and its flags. A model that cannot call tools needs --protocol text, and the voxel world needs one that takes pictures.`,
  }[kind];
}
