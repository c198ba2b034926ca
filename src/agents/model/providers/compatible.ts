import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { extractReasoningMiddleware, wrapLanguageModel } from "ai";
import type { Provider } from "./provider.js";

export const provider: Provider = {
  keyVariables: ["FORAGE_API_KEY"],
  urlVariable: "FORAGE_BASE_URL",
  connect: (id, access) =>
    wrapLanguageModel({
      model: createOpenAICompatible({ name: "compatible", ...access }).chatModel(id),
      // A server with no reasoning parser leaves <think> in the text, where it would spoil a move.
      middleware: extractReasoningMiddleware({ tagName: "think" }),
    }),
  dialect: ({ reasoning }) => ({
    providerOptions: {
      // Ollama and OpenRouter read the effort. vLLM and llama.cpp leave it to the model's chat template.
      compatible:
        reasoning === "off"
          ? { reasoningEffort: "none", chat_template_kwargs: { enable_thinking: false } }
          : { reasoningEffort: reasoning },
    },
  }),
};
