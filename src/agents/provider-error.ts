import { InputError, JobError } from "../common/errors.js";
import type { Reason } from "../log/endings.js";

/** Errors of the user's set-up, under which no episode can work. They stop the run, with this class of error. */
const SETUP_ERRORS = {
  bad_key: InputError,
  not_found: InputError,
  bad_request: InputError,
  no_credit: JobError,
  unreachable: JobError,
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

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

/** The first that matches counts. */
const RULES: readonly Rule[] = [
  { kind: "no_credit", status: [402] },
  { kind: "no_credit", words: /insufficient_quota|credit balance is too low/i },
  { kind: "rate_limit", status: [429] },
  {
    kind: "rate_limit",
    from: "assistant",
    status: (status) => !(status >= 500),
    words: /rate.?limit|too many requests|usage.limit|hit your .{0,20}limit|quota|resource.exhausted/i,
  },
  { kind: "bad_key", status: [401, 403] },
  { kind: "context_overflow", from: "server", status: [413] },
  // No status tells an overflow from any other bad request, so each server is known by its words.
  {
    kind: "context_overflow",
    words: anyOf(
      "context_length_exceeded|exceed_context_size",
      "maximum (context|prompt|model) length",
      "exceed(s|ed)? [^.]{0,40}context (window|size|length|limit)",
      "context (window|size|length) (has been |is |was )?exceeded",
      "(greater|longer|larger) than [^.]{0,40}context",
      "(prompt|input).(is.)?too.long",
      "input token count.{0,40} exceeds",
    ),
  },
  // llama.cpp gives these status 500, though no retry can fix them.
  { kind: "bad_request", from: "server", words: /image input is not supported|requires --jinja/ },
  // Gateways also send a provider's error, or half an answer, under status 200.
  { kind: "server_error", from: "server", status: (status) => status < 300 || status >= 500 },
  { kind: "server_error", from: "server", status: [408, 409, 425] },
  { kind: "provider_error", status: (status) => status >= 500 },
  { kind: "context_overflow", from: "assistant", words: /context.?(overflow|length|window)/i },
  { kind: "output_limit", from: "assistant", words: /max_output_tokens|output token maximum|OutputLength/i },
  { kind: "bad_key", words: /api.?key.{0,20}(not valid|invalid|expired)/i },
  {
    kind: "bad_key",
    from: "assistant",
    words: anyOf(
      "unauthori[sz]ed|authentication.?(failed|error)|ProviderAuthError|not logged in|set an auth method",
      "(invalid|incorrect|missing).{0,30}(api.?key|auth method)|api.?key.{0,20}missing",
      "missing environment variable|(refresh|access) token.{0,40}(expired|refreshed|revoked)",
    ),
  },
  { kind: "not_found", status: [404] },
  {
    kind: "not_found",
    from: "assistant",
    words: /model.?not.?found|issue with the selected model|model.{0,80}(not exist|not found|not supported)/i,
  },
  { kind: "bad_request", from: "server" },
];

export function classify(source: Source, status: number, text: string): ProviderError["kind"] {
  const matches = ({ from = source, status: wanted = [status], words }: Rule): boolean =>
    from === source &&
    (typeof wanted === "function" ? wanted(status) : wanted.includes(status)) &&
    (words?.test(text) ?? true);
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
