import type { LanguageModelV3Message, LanguageModelV3Prompt } from "@ai-sdk/provider";
import { CONTEXT_UNIT, OLLAMA } from "./local-servers.js";
import type { Answer } from "./turn.js";

interface SentPrompt {
  /** Who counted it. A router's providers each count in their own way. */
  counter: string;
  tokens: number;
  characters: number;
  pictures: number;
  endsInResult: boolean;
}

/**
 * Notices a server that drops part of the conversation in silence, as Ollama does once its context is full:
 * a request that only adds to the last one is then counted at no more tokens.
 */
export class TruncationWatch {
  private last: SentPrompt | undefined;
  private hasVaried = false;

  /** `isWhole` says that the prompt holds every turn so far. */
  isTruncated(prompt: LanguageModelV3Prompt, isWhole: boolean, { usage, model, backend }: Answer): boolean {
    if (!usage.input_tokens) return false;
    const parts = prompt.flatMap(partsOf);
    const before = this.last;
    const now: SentPrompt = {
      counter: `${model} ${backend}`,
      tokens: usage.input_tokens,
      characters: JSON.stringify(parts.filter(({ type }) => type !== "file")).length,
      pictures: parts.filter(({ type }) => type === "file").length,
      endsInResult: prompt.at(-1)!.role === "tool",
    };
    this.last = now;
    if (!isWhole || before?.counter !== now.counter) return false;
    this.hasVaried ||= now.tokens !== before.tokens;
    if (now.tokens > before.tokens) return false;

    const isOllama = backend === OLLAMA;
    // Ollama counts all pictures alike, so there one may take another's place.
    const keepsPictures =
      now.pictures > before.pictures ||
      (now.pictures === before.pictures && (isOllama || now.pictures === 0));
    // Chat templates drop the reasoning of a tool loop once a user's message ends that.
    const endsToolLoop =
      before.endsInResult && !now.endsInResult && parts.some(({ type }) => type === "reasoning");
    // A context that one message overfills is counted to the brim each time.
    const isAtBrim = now.tokens === before.tokens && now.tokens % CONTEXT_UNIT === 0;
    // Some servers count only what they had not cached, and some always give the same figure.
    const isOfWholePrompt = now.tokens >= Math.max(CONTEXT_UNIT, (now.characters - before.characters) / 1.5);
    const isCounted = this.hasVaried || isOllama || now.tokens % CONTEXT_UNIT === 0;
    return keepsPictures && !endsToolLoop && (isAtBrim || (isOfWholePrompt && isCounted));
  }
}

type Part = Exclude<LanguageModelV3Message["content"], string>[number];

const partsOf = ({ content }: LanguageModelV3Message): Part[] => (typeof content === "string" ? [] : content);
