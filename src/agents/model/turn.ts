import type {
  LanguageModelV3Content,
  LanguageModelV3ReasoningPart,
  LanguageModelV3TextPart,
  LanguageModelV3ToolCallPart,
} from "@ai-sdk/provider";
import { nanoid } from "nanoid";
import type { Usage } from "../../log/records.js";
import { MAX_MESSAGE_BYTES } from "../../mcp/server.js";
import type { Answer } from "./ask.js";

/** `input` is the text of the arguments, as the model wrote them. */
export type CallPart = LanguageModelV3ToolCallPart & { input: string };
export type Part = LanguageModelV3TextPart | LanguageModelV3ReasoningPart | CallPart;

/** What the server said to one call. */
export interface Result {
  text: string;
  error?: true;
  /** Set when the call took at least one step. */
  moved?: true;
  /** Set when the runner held the call back. */
  skipped?: true;
  /** The step whose picture came with it. */
  picture?: number;
}

/** One answer of the model's. */
export interface Turn {
  /** With a call's index, it makes the key under which the server answers that call only once. */
  id: string;
  content: Part[];
  usage: Usage;
  seconds: number;
  /** Set when the answer was cut off. It ends the episode, and none of it is played. */
  cut?: "output_limit" | "context_overflow";
}

export interface PlayedTurn extends Turn {
  results: Result[];
}

export function turnOf({ result: { content, usage, finishReason }, seconds }: Answer): Turn {
  const parts = content.flatMap(partOf);
  const isHuge = Buffer.byteLength(JSON.stringify(parts)) > MAX_MESSAGE_BYTES;
  const turn: Turn = {
    id: nanoid(12),
    content: isHuge ? [] : parts,
    usage: {
      input_tokens: countOf(usage.inputTokens.total),
      cached_tokens: countOf(usage.inputTokens.cacheRead),
      output_tokens: countOf(usage.outputTokens.total),
      cache_write_tokens: countOf(usage.inputTokens.cacheWrite) || undefined,
    },
    seconds,
  };
  if (finishReason.raw === "model_context_window_exceeded") turn.cut = "context_overflow";
  else if (finishReason.unified === "length" || isHuge) turn.cut = "output_limit";
  return turn;
}

export const callsIn = ({ content }: Turn): CallPart[] => content.filter((part) => part.type === "tool-call");

/** The results of the calls that took steps. */
export function stepsOf({ results }: PlayedTurn): Result[] {
  return results.filter(({ moved }) => moved);
}

// Whatever a server claims, the log must stay readable.
function countOf(tokens: number | undefined): number | undefined {
  return Number.isSafeInteger(tokens) && tokens! >= 0 ? tokens : undefined;
}

function partOf(part: LanguageModelV3Content): Part[] {
  const providerOptions = part.providerMetadata;
  if (part.type === "text" || part.type === "reasoning") {
    return [{ type: part.type, text: part.text, providerOptions }];
  }
  if (part.type !== "tool-call") return [];
  const { type, toolCallId, toolName, input } = part;
  return [{ type, toolCallId: toolCallId || nanoid(9), toolName, input: input ?? "", providerOptions }];
}
