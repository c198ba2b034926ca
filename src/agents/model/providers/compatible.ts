import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type {
  JSONObject,
  JSONValue,
  LanguageModelV3Message,
  LanguageModelV3Middleware,
} from "@ai-sdk/provider";
import { extractReasoningMiddleware, wrapLanguageModel } from "ai";
import { isObject, objectIn } from "../../../common/json.js";
import type { Quirk } from "../model-server.js";
import { AFTER_RESULTS } from "../prompt.js";
import type { Provider } from "./provider.js";

const NOT_ALLOWED =
  "(unsupported|not (supported|permitted|allowed)|extra.(inputs|forbidden)|unknown|unrecognized)";
const refusalOf = (field: string): RegExp =>
  new RegExp(`\\b${field}\\b.{0,80}${NOT_ALLOWED}|${NOT_ALLOWED}.{0,80}\\b${field}\\b`, "i");

const OTHER_OPENING = /<(seed:think|thought)>|\[THINK\]|◁think▷/g;
const OTHER_CLOSING = /<\/(seed:think|thought)>|\[\/THINK\]|◁\/think▷/g;

/** Puts each thought between <think> tags. Many chat templates write the opening one themselves. */
const tagThoughts: LanguageModelV3Middleware = {
  specificationVersion: "v3",
  async wrapGenerate({ doGenerate }) {
    const result = await doGenerate();
    for (const part of result.content) {
      if (part.type !== "text") continue;
      const text = part.text.replace(OTHER_OPENING, "<think>").replace(OTHER_CLOSING, "</think>");
      const end = text.indexOf("</think>");
      if (end >= 0) part.text = text.slice(0, end).includes("<think>") ? text : `<think>${text}`;
    }
    return result;
  },
};

/** OpenRouter carries signed and encrypted reasoning in a field that the SDK does not read. */
const keepReasoningDetails: LanguageModelV3Middleware = {
  specificationVersion: "v3",
  async wrapGenerate({ doGenerate }) {
    const result = await doGenerate();
    const { choices } = result.response!.body as {
      choices: { message: { reasoning_details?: JSONValue } }[];
    };
    const details = choices[0]!.message.reasoning_details;
    if (Array.isArray(details) && details.length > 0) {
      result.content.unshift({ type: "reasoning", text: "", providerMetadata: { compatible: { details } } });
    }
    return result;
  },
};

/** TGI and some builds of llama.cpp send a call's arguments as an object, and the SDK takes only text. */
async function withArgumentsAsText(response: Response): Promise<Response> {
  if (!response.ok || !response.body) return response;
  let text = "";
  const asText = (key: string, value: unknown): unknown =>
    key === "arguments" && isObject(value) ? JSON.stringify(value) : value;
  // As a stream, so that a connection that is cut still fails where the SDK expects it.
  const repair = new TransformStream<string, string>({
    transform(piece) {
      text += piece;
    },
    flush(stream) {
      const reply = /"arguments"\s*:\s*{/.test(text) && objectIn(text);
      stream.enqueue(reply ? JSON.stringify(reply, asText) : text);
    },
  });
  return new Response(
    response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(repair)
      .pipeThrough(new TextEncoderStream()),
    response,
  );
}

export const provider: Provider = {
  keyVariables: ["FORAGE_API_KEY"],
  urlVariable: "FORAGE_BASE_URL",
  connect: (id, access) =>
    wrapLanguageModel({
      model: createOpenAICompatible({
        name: "compatible",
        ...access,
        fetch: (...request) => access.fetch(...request).then(withArgumentsAsText),
      }).chatModel(id),
      // A server with no reasoning parser leaves the thought in the text, where it would spoil a move.
      middleware: [keepReasoningDetails, extractReasoningMiddleware({ tagName: "think" }), tagThoughts],
    }),
  dialect: ({ reasoning }, quirks) => ({
    providerOptions: {
      // Ollama and OpenRouter read the effort. vLLM and llama.cpp leave it to the model's chat template.
      compatible:
        reasoning === "off"
          ? { reasoningEffort: "none", chat_template_kwargs: { enable_thinking: false } }
          : { reasoningEffort: reasoning },
    },
    needsReasoningBack: quirks.has("wants_reasoning_back"),
    takesNoReasoning: quirks.has("refuses_reasoning_content") && quirks.has("refuses_reasoning_field"),
    reshape: (prompt) =>
      prompt.flatMap((message, index): LanguageModelV3Message[] => {
        if (message.role === "assistant") return [withReasoningFields(message, quirks)];
        const needsBridge =
          quirks.has("refuses_user_after_tool") &&
          message.role === "user" &&
          prompt[index - 1]?.role === "tool";
        if (!needsBridge) return [message];
        return [
          withReasoningFields(
            { role: "assistant", content: [{ type: "text", text: AFTER_RESULTS }] },
            quirks,
          ),
          message,
        ];
      }),
  }),
  complaints: {
    refuses_reasoning_content: refusalOf("reasoning_content"),
    refuses_reasoning_field: refusalOf("reasoning"),
    wants_reasoning_back:
      /(reasoning.(content|details)|thinking|thought.signature).{0,80}(passed back|missing|required|preserved)|missing.{0,20}(reasoning.(content|details)|thought.signature)/i,
    refuses_user_after_tool:
      /role.{0,10}user.{0,20}after.{0,20}tool|roles must alternate|message.order|user.{0,40}follow.{0,20}tool/i,
  },
};

type AssistantMessage = Extract<LanguageModelV3Message, { role: "assistant" }>;

/** Servers disagree on where reasoning goes, and most pass over a field that they do not read. */
function withReasoningFields(message: AssistantMessage, quirks: ReadonlySet<Quirk>): AssistantMessage {
  const thoughts = message.content.filter((part) => part.type === "reasoning");
  // DeepSeek and Kimi want some on every message, even one for which the model had none.
  const text =
    thoughts.map((part) => part.text).join("") || (quirks.has("wants_reasoning_back") ? " " : undefined);
  const fields: JSONObject = {
    reasoning_content: quirks.has("refuses_reasoning_content") ? undefined : text,
    reasoning: quirks.has("refuses_reasoning_field") ? undefined : text,
    reasoning_details: thoughts.map((part) => part.providerOptions?.compatible?.details).find(Boolean),
  };
  // The SDK files Gemini's thought signature under this provider's name, and looks for it under Google's.
  const content = message.content.map((part) =>
    part.type === "tool-call"
      ? { ...part, providerOptions: { google: part.providerOptions?.compatible ?? {} } }
      : part,
  );
  return { role: "assistant", content, providerOptions: { openaiCompatible: fields } };
}
