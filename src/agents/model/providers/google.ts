import { createGoogleGenerativeAI, type GoogleLanguageModelOptions } from "@ai-sdk/google";
import type { Reasoning } from "../options.js";
import type { Provider } from "./provider.js";

const THINKING_BUDGETS = { off: 0, low: 1024, medium: 4096, high: 16384 };
const LEAST_PRO_BUDGET = 128;

export const provider: Provider = {
  keyVariables: ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"],
  hostedUrl: "https://generativelanguage.googleapis.com/v1beta",
  urlVariable: "GOOGLE_GEMINI_BASE_URL",
  versionPath: "/v1beta",
  connect: (id, access) => createGoogleGenerativeAI(access).chat(id),
  dialect: ({ id, reasoning }) => ({
    providerOptions: { google: { thinkingConfig: reasoning && thinkingConfig(id, reasoning) } },
    needsReasoningBack: true,
  }),
};

// Gemini 2 takes a budget and later ones a level. A model that cannot stop thinking gets its least.
function thinkingConfig(id: string, reasoning: Reasoning): GoogleLanguageModelOptions["thinkingConfig"] {
  const isPro = id.includes("-pro");
  const includeThoughts = reasoning !== "off";
  if (id.includes("gemini-2")) {
    return {
      thinkingBudget: Math.max(THINKING_BUDGETS[reasoning], isPro ? LEAST_PRO_BUDGET : 0),
      includeThoughts,
    };
  }
  const least = isPro || id.includes("gemini-4") ? "low" : "minimal";
  return { thinkingLevel: reasoning === "off" ? least : reasoning, includeThoughts };
}
