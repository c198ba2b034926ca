import { APICallError, InvalidResponseDataError } from "@ai-sdk/provider";
import { causeOf, errorCode } from "../../common/errors.js";
import { isObject, objectIn } from "../../common/json.js";
import { excerptOf, type Hide } from "../../common/secrets.js";
import { classify, type ProviderError } from "../provider-error.js";
import { ReplyTooLargeError } from "./network.js";

/** No connection was made, and no retry is likely to make one. */
const NOBODY_THERE = /^(ECONNREFUSED|ENOTFOUND)$|CERT|UNABLE_TO_VERIFY/;
const PROXY_REFUSAL = /^Proxy response \(40[37]\)/;
/** Where the dialects put a model's words. */
const ANSWER_FIELDS = ["choices", "content", "candidates", "output"];

export interface RequestError extends ProviderError {
  /** All that the server said. It may hold a secret. */
  body?: string;
}

/** What the AI SDK threw, with a `detail` that is safe to show and to log. */
export function requestError(error: unknown, hide: Hide): RequestError {
  const shown = (text: string): string => excerptOf(text, hide);
  const causes = causesOf(error);
  const tooLarge = causes.find((cause) => cause instanceof ReplyTooLargeError);
  if (tooLarge) return { kind: "refused", detail: causeOf(tooLarge) };
  const proxyRefusal = causes.map(causeOf).find((text) => PROXY_REFUSAL.test(text));
  if (proxyRefusal) return { kind: "unreachable", detail: shown(proxyRefusal) };
  const unreadable = (): RequestError => ({ kind: "server_error", detail: shown(causeOf(error)) });
  if (InvalidResponseDataError.isInstance(error)) return errorInReply(error.data, hide) ?? unreadable();
  if (!APICallError.isInstance(error)) return unreadable();

  const { statusCode: status, message, responseBody: body = "", responseHeaders = {} } = error;
  // For a Responses answer that failed under status 200, the SDK gives status 400 and the body parsed.
  if (typeof body !== "string") return errorInReply(body, hide) ?? unreadable();
  if (status === undefined || (status < 300 && body === "")) {
    const cause = error.cause ?? error;
    const code = errorCode(cause) ?? "";
    return {
      kind: NOBODY_THERE.test(code) ? "unreachable" : "connection",
      detail: shown(causeOf(cause) || code),
    };
  }
  if (status < 300) {
    return (
      errorInReply(objectIn(body), hide) ?? { kind: "server_error", detail: shown(`HTTP ${status}: ${body}`) }
    );
  }
  // The SDK reads the message only from an error of the provider's own shape, and a router's says nothing.
  const isTold = error.data !== undefined && message !== "Provider returned error";
  return {
    kind: classify("server", status, `${message} ${body}`),
    detail: shown(`HTTP ${status}: ${isTold || body === "" ? message : body}`),
    retryAfterMs: retryAfterMs(responseHeaders, body),
    body,
  };
}

/** An error that came under status 200. The model's own words beside it are no evidence of its kind. */
export function errorInReply(reply: unknown, hide: Hide): RequestError | undefined {
  if (!isObject(reply)) return undefined;
  const choice: unknown = Array.isArray(reply.choices) ? reply.choices[0] : undefined;
  const told = reply.error || (isObject(choice) && choice.error);
  if (!told && ANSWER_FIELDS.some((field) => reply[field] != null)) return undefined;
  const body = JSON.stringify(told || reply);
  const code = Number(isObject(told) && told.code);
  return {
    kind: classify("server", code >= 400 && code < 600 ? code : 200, body),
    detail: excerptOf(`HTTP 200: ${body}`, hide),
    body,
  };
}

function causesOf(error: unknown): unknown[] {
  return error instanceof Error && error.cause ? [error, ...causesOf(error.cause)] : [error];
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
