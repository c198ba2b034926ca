import type { LanguageModelV3Content, LanguageModelV3GenerateResult as Reply } from "@ai-sdk/provider";
import { isObject } from "../../common/json.js";
import { excerptOf } from "../../common/secrets.js";
import type { Usage } from "../../log/records.js";
import { hasFilledContext } from "./local-servers.js";
import type { Model } from "./model.js";
import { argumentsOf } from "./protocol.js";
import { errorInReply, type RequestError } from "./request-error.js";
import type { Answer } from "./turn.js";

/** The fields that the SDK does not pass on, of any dialect. */
interface Body {
  status?: unknown;
  modelVersion?: unknown;
  provider?: unknown;
  system_fingerprint?: unknown;
  choices?: { native_finish_reason?: unknown }[];
  usage?: Record<string, unknown> | null;
}

type Finish = "finished" | "output_limit" | "context_overflow" | "content_filter" | "malformed_call";

/** Finish reasons, in all the words of the servers that we know. Any other is no proof of a whole answer. */
const FINISHES: readonly [Finish, RegExp][] = [
  ["finished", /^(stop(_sequence)?|end(_turn)?|eos(_token)?|completed?|tool_(calls?|use)|function_call)$/i],
  ["context_overflow", /^model_length$|context.?(window|length)/i],
  ["output_limit", /^(length|max_(output_)?tokens|token_limit|continuation)$/i],
  ["malformed_call", /malformed_(function|tool)_call|unexpected_tool_call/i],
  [
    "content_filter",
    /content.?filter|refusal|safety|sensitive|guardrail|prohibited|blocklist|recitation|spii/i,
  ],
];

/** Only a reply that finished properly, or that the model itself spoiled, is an answer. */
export function readAnswer(model: Model, reply: Reply, seconds: number): Answer | RequestError {
  const { content, warnings, finishReason } = reply;
  const { hide } = model.endpoint;
  const body = bodyOf(reply);
  const usage = usageOf(reply);
  const finish = finishOf(reply);
  const reason = excerptOf(String(finishReason.raw ?? body.status ?? "none"), hide);
  if (finish === "content_filter") return { kind: finish, detail: `The answer was withheld (${reason}).` };
  if (finish !== "malformed_call") {
    const error = errorInReply(body, hide);
    if (error && error.kind !== "malformed_call") return error;
    if (error) return { content: [], usage, seconds, malformed: error.detail, warnings };
    if (!finish)
      return { kind: "server_error", detail: `The answer did not finish (finish reason: ${reason}).` };
    if (content.every(isBlank) && !usage.input_tokens && !usage.output_tokens) {
      return { kind: "server_error", detail: "The answer was empty, with no token in or out." };
    }
  }
  const nameIn = (...values: unknown[]): string | undefined => {
    const name = values.find((value) => typeof value === "string" && value.trim() !== "");
    return name === undefined ? undefined : excerptOf(name as string, hide);
  };
  const answer: Answer = {
    content,
    usage,
    seconds,
    warnings,
    hasReasoned: content.some(isThought) || (reply.usage.outputTokens.reasoning ?? 0) > 0,
    model: nameIn(reply.response?.modelId, body.modelVersion),
    backend: nameIn(body.provider, body.system_fingerprint),
  };
  if (finish === "malformed_call") return { ...answer, content: [], malformed: reason };
  if (finish === "output_limit" && hasFilledContext(answer, model.outputCap))
    return { ...answer, cut: "context_overflow" };
  if (finish !== "finished") return { ...answer, cut: finish };
  const isAtCap = (usage.output_tokens ?? 0) >= (model.outputCap ?? Number.POSITIVE_INFINITY);
  return isAtCap && isHalfCall(content.at(-1)) ? { ...answer, cut: "output_limit" } : answer;
}

function finishOf(reply: Reply): Finish | undefined {
  const { raw, unified } = reply.finishReason;
  if (unified === "content-filter") return "content_filter";
  const { status = "completed", choices } = bodyOf(reply);
  const meaningOf = (reason: unknown): Finish | undefined =>
    FINISHES.find(([, words]) => words.test(String(reason)))?.[0];
  // A Responses answer has a status, and a reason only if it is incomplete.
  if (raw === undefined) return unified !== "other" && status === "completed" ? "finished" : undefined;
  // OpenRouter calls some of its providers' reasons "error" or "stop", and gives their own beside that.
  const native = meaningOf(choices?.[0]?.native_finish_reason);
  return native && native !== "finished" ? native : meaningOf(raw);
}

/** Input includes the cached tokens, and output the reasoning, wherever a server reports them. */
export function usageOf(reply: Reply): Usage {
  const { inputTokens, outputTokens } = reply.usage;
  const raw = bodyOf(reply).usage ?? {};
  const [input, output] = [countOf(inputTokens.total), countOf(outputTokens.total)];
  const reasoning = countOf(outputTokens.reasoning || raw.reasoning_tokens) ?? 0;
  // xAI and Gemini's compatible API count reasoning in the total, and not in the completion.
  const restOfTotal = input ? (countOf(raw.total_tokens) ?? 0) - input - (output ?? 0) : 0;
  const beside = Math.max(0, restOfTotal) || (reasoning > (output ?? 0) ? reasoning : 0);
  return {
    input_tokens: input,
    cached_tokens: countOf(raw.prompt_cache_hit_tokens ?? raw.cached_tokens ?? inputTokens.cacheRead),
    output_tokens: output === undefined ? undefined : countOf(output + beside),
    cache_write_tokens: countOf(inputTokens.cacheWrite) || undefined,
  };
}

// Whatever a server claims, the log must stay readable.
function countOf(tokens: unknown): number | undefined {
  return Number.isSafeInteger(tokens) && (tokens as number) >= 0 ? (tokens as number) : undefined;
}

const bodyOf = ({ response }: Reply): Body => (isObject(response?.body) ? response.body : {});

const isBlank = (part: LanguageModelV3Content): boolean => part.type === "text" && part.text.trim() === "";

/** With thinking off, some templates still write an empty pair of tags. Encrypted reasoning has no text. */
const isThought = (part: LanguageModelV3Content): boolean =>
  part.type === "reasoning" && (part.text.trim() !== "" || part.providerMetadata !== undefined);

/** vLLM reports a call that the cap cut short as a whole one, with half its arguments or none. */
function isHalfCall(part: LanguageModelV3Content | undefined): boolean {
  if (part?.type !== "tool-call") return false;
  const given = argumentsOf(part.input ?? "");
  return !isObject(given) || Object.keys(given).length === 0;
}
