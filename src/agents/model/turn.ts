import type {
  LanguageModelV3Content,
  LanguageModelV3ReasoningPart,
  LanguageModelV3TextPart,
  LanguageModelV3ToolCallPart,
  SharedV3Warning,
} from "@ai-sdk/provider";
import { nanoid } from "nanoid";
import { digest } from "../../common/digest.js";
import type { Usage } from "../../log/records.js";
import { MAX_MESSAGE_BYTES } from "../../mcp/server.js";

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
  /** Set when the answer was cut off or came too late. It ends the episode, and none of it is played. */
  cut?: "output_limit" | "context_overflow" | "timeout";
  /** What the server said of a call that it could not parse, and so withheld. */
  malformed?: string;
}

/** What a server said in a reply that counts as the model's turn. */
export interface Answer extends Pick<Turn, "usage" | "seconds" | "cut" | "malformed"> {
  content: LanguageModelV3Content[];
  warnings: SharedV3Warning[];
  hasReasoned?: boolean;
  /** The model that the reply names. */
  model?: string;
  /** The software or the upstream provider that the reply names. */
  backend?: string;
}

export interface PlayedTurn extends Turn {
  results: Result[];
}

export function turnOf({ content, usage, seconds, cut, malformed }: Answer, secondsLeft: number): Turn {
  const parts = content.flatMap(partOf);
  const isHuge = Buffer.byteLength(JSON.stringify(parts)) > MAX_MESSAGE_BYTES;
  const turn: Turn = { id: nanoid(12), content: isHuge ? [] : parts, usage, seconds, cut, malformed };
  if (isHuge) turn.cut ??= "output_limit";
  if (seconds > secondsLeft) turn.cut ??= "timeout";
  return turn;
}

/** Nine letters and digits, the only form that Mistral takes. */
export const madeUpCallId = (seed: string): string => digest(seed).slice(0, 9);

export const callsIn = ({ content }: Turn): CallPart[] => content.filter((part) => part.type === "tool-call");

/** The results of the calls that took steps. */
export function stepsOf({ results }: PlayedTurn): Result[] {
  return results.filter(({ moved }) => moved);
}

function partOf(part: LanguageModelV3Content): Part[] {
  const providerOptions = part.providerMetadata;
  if (part.type === "text" || part.type === "reasoning") {
    return [{ type: part.type, text: part.text, providerOptions }];
  }
  if (part.type !== "tool-call") return [];
  const { type, toolCallId, toolName, input } = part;
  return [
    { type, toolCallId: toolCallId || madeUpCallId(nanoid()), toolName, input: input ?? "", providerOptions },
  ];
}
