import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3TextPart,
} from "@ai-sdk/provider";
import { isObject } from "../../common/json.js";
import { keyOf } from "../../transcript/model-format.js";
import type { Model } from "./model.js";
import { EMPTY_REPLY, NO_CALL, pictureLabel, TURNS_LEFT_OUT } from "./prompt.js";
import { argumentsOf } from "./protocol.js";
import { callsIn, madeUpCallId, type Part, type PlayedTurn, type Result, stepsOf } from "./turn.js";

type UserPart = LanguageModelV3TextPart | LanguageModelV3FilePart;

/** All that has been said in an episode. */
export interface Conversation {
  system: string;
  goal: string;
  opening: Result;
  turns: readonly PlayedTurn[];
  /** Whether observations are the authors' records, each of which names the goal. */
  isRecords?: boolean;
  pictureAt(step: number): string;
}

/** The messages of the next request: the conversation, less what the flags leave out. */
export function contextOf(
  conversation: Conversation,
  { options, dialect, server }: Model,
): LanguageModelV3Prompt {
  const { system, opening, turns } = conversation;
  const dropped = turns.slice(0, Math.max(0, turns.length - options.history));
  const kept = withUniqueIds(turns.slice(dropped.length), server.quirks.has("refuses_repeated_ids"));
  const earlier = [opening, ...dropped.flatMap(({ results }) => results)];

  // A picture outlives its turn, so that --frames means the same under any --history.
  const pictured = [opening, ...turns.flatMap(({ results }) => results)].filter(
    ({ picture }) => picture !== undefined,
  );
  const byStep = new Map(pictured.map((result) => [result.picture, result]));
  const shown = [...byStep.values()].slice(-(options.frames + 1));
  const picturesOf = (results: readonly Result[]): UserPart[] =>
    shown
      .filter((result) => results.includes(result))
      .flatMap(({ picture }) => [
        textPart(pictureLabel(picture!)),
        { type: "file", mediaType: "image/png", data: conversation.pictureAt(picture!) },
      ]);

  const isEdited = dropped.length > 0 || shown.length < pictured.length;
  const hasTools = options.protocol === "tools";
  const withReasoning =
    (options.keepReasoning || (hasTools && dialect.needsReasoningBack === true)) &&
    !(isEdited && dialect.bindsReasoningToPrefix);

  const messages: LanguageModelV3Prompt = [
    { role: "system", content: system },
    { role: "user", content: [textPart(firstMessage(conversation, dropped, kept)), ...picturesOf(earlier)] },
    ...kept.flatMap((turn) => [
      assistantMessage(turn, withReasoning, hasTools),
      ...replyMessages(turn, picturesOf(turn.results), hasTools),
    ]),
  ];
  if (dialect.cacheMark) {
    const lasting = dropped.length > 0 ? 0 : lastBeforePictures(messages);
    for (const index of [0, lasting]) messages[index]!.providerOptions = dialect.cacheMark;
  }
  return messages;
}

const textPart = (text: string): LanguageModelV3TextPart => ({ type: "text", text });

/** No server can match results to two calls of one id in a turn, and some want no id twice in a conversation. */
function withUniqueIds(turns: readonly PlayedTurn[], acrossTurns: boolean): PlayedTurn[] {
  const seen = new Set<string>();
  return turns.map((turn) => {
    if (!acrossTurns) seen.clear();
    const content = turn.content.map((part, index) => {
      if (part.type !== "tool-call") return part;
      const isRepeated = seen.has(part.toolCallId);
      seen.add(part.toolCallId);
      return isRepeated ? { ...part, toolCallId: madeUpCallId(keyOf(turn, index)) } : part;
    });
    return { ...turn, content };
  });
}

function firstMessage(
  { goal, opening, isRecords }: Conversation,
  dropped: readonly PlayedTurn[],
  kept: readonly PlayedTurn[],
): string {
  if (dropped.length === 0) return opening.text;
  const lastLeftOut = (dropped.flatMap(stepsOf).at(-1) ?? opening).text;
  if (isRecords) return lastLeftOut;
  const lines = [JSON.stringify({ goal }), TURNS_LEFT_OUT];
  // After turns with no step, the model must still be able to tell where it stands.
  if (kept.flatMap(stepsOf).length === 0) lines.push(lastLeftOut);
  return lines.join("\n");
}

function assistantMessage(
  turn: PlayedTurn,
  withReasoning: boolean,
  hasTools: boolean,
): LanguageModelV3Message {
  const content = turn.content.flatMap((part): Part[] => {
    if (part.type === "reasoning") return withReasoning ? [part] : [];
    // The provider's notes on a text point to the reasoning before it.
    if (part.type === "text")
      return part.text.trim() === "" ? [] : [withReasoning ? part : textPart(part.text)];
    if (!hasTools) return [];
    // Providers refuse a conversation that holds their own model's malformed call.
    const given = argumentsOf(part.input);
    const input = JSON.stringify(isObject(given) ? given : { malformed: part.input });
    return [{ ...part, toolName: safeName(part.toolName), input }];
  });
  const saysSomething = content.some(({ type }) => type !== "reasoning");
  return { role: "assistant", content: saysSomething ? content : [textPart(EMPTY_REPLY)] };
}

/** Pictures follow in a user's message, the one place where every dialect takes them. */
function replyMessages(turn: PlayedTurn, pictures: UserPart[], hasTools: boolean): LanguageModelV3Message[] {
  const { results } = turn;
  if (!hasTools || results.length === 0) {
    return [{ role: "user", content: [textPart(results[0]?.text ?? NO_CALL), ...pictures] }];
  }
  const answers: LanguageModelV3Message = {
    role: "tool",
    content: callsIn(turn).map(({ toolCallId, toolName }, index) => ({
      type: "tool-result",
      toolCallId,
      toolName: safeName(toolName),
      output: { type: results[index]!.error ? "error-text" : "text", value: results[index]!.text },
    })),
  };
  return pictures.length === 0 ? [answers] : [answers, { role: "user", content: pictures }];
}

const safeName = (name: string): string => name.replace(/[^\w-]/g, "_").slice(0, 64) || "_";

/** A later request drops the oldest picture, so a cache can be read again only as far as that. */
function lastBeforePictures(messages: LanguageModelV3Prompt): number {
  const first = messages.findIndex(
    ({ role, content }) => role === "user" && content.some(({ type }) => type === "file"),
  );
  return (first < 0 ? messages.length : first) - 1;
}
