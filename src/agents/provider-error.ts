import { InputError, JobError } from "../common/errors.js";
import type { Reason } from "../log/endings.js";
import * as words from "./error-wordings.js";

/**
 * Looks like an error of the set-up, but a gateway or a single conversation can bring it about too.
 * It stops the run only if the agent has never had an answer, and is otherwise a fault of its episode.
 */
export class SuspectedSetupError extends InputError {}

/** Errors of the user's set-up, under which no episode can work. They stop the run, with this class of error. */
const SETUP_ERRORS = {
  bad_key: InputError,
  no_credit: JobError,
  daily_quota: JobError,
  unreachable: JobError,
  forbidden: SuspectedSetupError,
  not_found: SuspectedSetupError,
  bad_request: SuspectedSetupError,
};

export type SetupKind = keyof typeof SETUP_ERRORS;

/** Why a request to a model got no usable answer, whether forage sent it or an assistant did. */
export interface ProviderError {
  /** What stops the run, or else the reason for which the episode ends if the error does not pass. */
  kind: SetupKind | Reason;
  detail: string;
  retryAfterMs?: number;
}

/** A server's own answer, or an assistant's retelling, which may be in other words and seldom has the status. */
type Source = "server" | "assistant";

/** A rule matches when all that it names does. An unknown status is NaN. */
interface Rule {
  kind: ProviderError["kind"];
  status?: readonly number[] | ((status: number) => boolean);
  words?: RegExp;
  from?: Source;
}

const isNot5xx = (status: number): boolean => !(status >= 500);

/** The first that matches counts. A failure or a stop needs a rule, and whatever has none is a fault. */
const RULES: readonly Rule[] = [
  // These quote the model's or the prompt's words, which might match any later rule.
  { kind: "malformed_call", words: words.UNPARSED_CALL },
  { kind: "malformed_call", status: [500], words: words.UNPARSED_OUTPUT },
  // llama.cpp says this of a call in the history too, but forage sends none that is not JSON.
  { kind: "malformed_call", from: "server", words: /failed to parse tool call arguments/i },
  { kind: "content_filter", words: words.FILTERED },

  { kind: "no_credit", status: [402] },
  { kind: "no_credit", status: isNot5xx, words: words.NO_CREDIT },
  { kind: "daily_quota", status: isNot5xx, words: words.DAILY_QUOTA },
  { kind: "rate_limit", status: [429] },
  { kind: "rate_limit", from: "server", words: words.RATE_LIMIT },
  { kind: "rate_limit", status: isNot5xx, words: words.RATE_LIMIT },
  {
    kind: "rate_limit",
    from: "assistant",
    status: isNot5xx,
    words: /usage.limit|hit your .{0,20}limit|quota/i,
  },

  { kind: "server_error", words: words.SHARED_CACHE_FULL },
  { kind: "context_overflow", words: words.OVERFLOW },
  { kind: "bad_request", words: words.BAD_SERVER_FLAG },
  // Gateways also send a provider's error, or half an answer, under status 200.
  { kind: "server_error", from: "server", status: (status) => status < 300 || status >= 500 },
  { kind: "server_error", from: "server", status: [408, 409, 424, 425, 498, 499] },
  { kind: "provider_error", status: (status) => status >= 500 },
  { kind: "context_overflow", from: "assistant", words: /context.?(overflow|length|window)/i },
  { kind: "output_limit", from: "assistant", words: /max_output_tokens|output token maximum|OutputLength/i },

  { kind: "bad_key", words: words.BAD_KEY },
  { kind: "bad_key", from: "assistant", status: [401] },
  {
    kind: "bad_key",
    from: "assistant",
    words: /unauthori[sz]ed|ProviderAuthError|not logged in|(set an|invalid|missing).{0,30}auth method/i,
  },
  {
    kind: "bad_key",
    from: "assistant",
    words: /missing environment variable|(refresh|access) token.{0,40}(expired|refreshed|revoked)/i,
  },
  // A firewall's page says nothing of the key.
  { kind: "refused", status: [403], words: /<html/i },
  { kind: "forbidden", status: [401, 403, 407] },
  { kind: "not_found", status: [301, 302, 303, 307, 308, 404, 405] },
  { kind: "not_found", words: words.NO_SUCH_MODEL },
  { kind: "not_found", from: "assistant", words: /issue with the selected model|model.{0,80}not supported/i },
  { kind: "bad_request", from: "server", status: [400, 422], words: words.BAD_FLAG },
  { kind: "refused", status: (status) => status >= 400 },
];

/** An error's own words come first, and some go on to quote the whole request. */
const LONGEST_TEXT_READ = 8000;

export function classify(source: Source, status: number, text: string): ProviderError["kind"] {
  const matches = ({ from = source, status: wanted = [status], words: wording }: Rule): boolean =>
    from === source &&
    (typeof wanted === "function" ? wanted(status) : wanted.includes(status)) &&
    (wording?.test(text.slice(0, LONGEST_TEXT_READ)) ?? true);
  return RULES.find(matches)?.kind ?? "provider_error";
}

const STATUS_IN_WORDS = /(?<=\b(?:status|API Error|HTTP):? |"code": ?)[45]\d\d\b/;

/** An error as an assistant told of it. Its `detail` may still hold a key. */
export function assistantError(
  detail: string,
  status = Number(STATUS_IN_WORDS.exec(detail)?.[0]),
): ProviderError {
  return { kind: classify("assistant", status, detail), detail };
}

export function isSetupKind(kind: ProviderError["kind"]): kind is SetupKind {
  return Object.hasOwn(SETUP_ERRORS, kind);
}

export function setupError(kind: SetupKind, message: string): Error {
  return new SETUP_ERRORS[kind](message);
}

export function isSuspected(kind: ProviderError["kind"]): boolean {
  return isSetupKind(kind) && SETUP_ERRORS[kind] === SuspectedSetupError;
}
