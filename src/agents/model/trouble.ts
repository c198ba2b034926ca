import { APICallError } from "@ai-sdk/provider";
import { causeOf, errorCode } from "../../common/errors.js";
import type { Hide } from "../../common/secrets.js";

const LONGEST_DETAIL = 400;
const RETRIED_STATUSES = new Set([408, 409, 425, 429]);

// No status tells an overflow from any other bad request, so each server is known by its words.
const OVERFLOW = new RegExp(
  [
    "context_length_exceeded|exceed_context_size",
    "maximum (context|prompt|model) length",
    "exceed(s|ed)? [^.]{0,40}context (window|size|length|limit)",
    "context (window|size|length) (has been |is |was )?exceeded",
    "(greater|longer|larger) than [^.]{0,40}context",
    "(prompt|input) (is )?too long",
    "input token count.{0,40} exceeds",
  ].join("|"),
  "i",
);
/** llama.cpp gives these status 500, though no retry can fix them. */
const UNSUPPORTED = /image input is not supported|requires --jinja/;
const NOBODY_THERE = new Set(["ECONNREFUSED", "ENOTFOUND"]);
const PASSING = /server_error|rate_limit_exceeded/;
const BAD_KEY = /api.?key.{0,20}(not valid|invalid|expired)/i;
const NO_CREDIT = /insufficient_quota|credit balance is too low/i;
/** A key as providers show it, with its ends bare. */
const MASKED_KEY = /[\w-]{0,40}\*{4,}[\w-]{0,40}/g;

/** Why a request got no usable answer. */
export interface Trouble {
  kind:
    | "context_overflow"
    | "rate_limit"
    | "server_error"
    | "connection"
    | "unreachable"
    | "bad_key"
    | "no_credit"
    | "not_found"
    | "bad_request";
  /** Safe to show and to log. */
  detail: string;
  retryAfterMs?: number;
}

export function troubleOf(error: unknown, hide: Hide): Trouble {
  const shown = (text: string): string =>
    hide(text).slice(0, LONGEST_DETAIL).replace(MASKED_KEY, "****").replace(/\s+/g, " ").trim();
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
    kind: kindOf(isParsed && PASSING.test(body) ? 500 : status, `${message} ${body}`),
    detail: shown(`HTTP ${status}: ${said}`),
    retryAfterMs: retryAfterMs(responseHeaders, body),
  };
}

function kindOf(status: number, text: string): Trouble["kind"] {
  if (status === 402 || NO_CREDIT.test(text)) return "no_credit";
  if (status === 401 || status === 403) return "bad_key";
  if (status === 429) return "rate_limit";
  if (status === 413 || OVERFLOW.test(text)) return "context_overflow";
  if (UNSUPPORTED.test(text)) return "bad_request";
  // Gateways also send a provider's error, or half an answer, under status 200.
  if (status < 300 || status >= 500 || RETRIED_STATUSES.has(status)) return "server_error";
  if (BAD_KEY.test(text)) return "bad_key";
  return status === 404 ? "not_found" : "bad_request";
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
