import { createGoogleGenerativeAI, type GoogleLanguageModelOptions } from "@ai-sdk/google";
import type { Reasoning } from "../options.js";
import type { Provider } from "./provider.js";

const THINKING_BUDGETS = { off: 0, low: 1024, medium: 4096, high: 16384 };
const LEAST_PRO_BUDGET = 128;
const LACKS_MINIMAL = /-pro|gemini-4|gemini-3\.[7-9]-flash(?!-lite)/;

export const provider: Provider = {
  keyVariables: ["GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"],
  hostedUrl: "https://generativelanguage.googleapis.com/v1beta",
  urlVariable: "GOOGLE_GEMINI_BASE_URL",
  versionPath: "/v1beta",
  connect: (id, access) => createGoogleGenerativeAI(access).chat(id),
  dialect({ id, reasoning }, quirks) {
    const hasMinimal = !LACKS_MINIMAL.test(id) && !quirks.has("refuses_effort_minimal");
    const thinkingConfig = reasoning && thinkingConfigOf(id, reasoning, hasMinimal);
    return {
      providerOptions: { google: { thinkingConfig } },
      needsReasoningBack: true,
      alwaysReasons:
        thinkingConfig?.thinkingLevel === "low" || thinkingConfig?.thinkingBudget === LEAST_PRO_BUDGET,
    };
  },
  complaints: { refuses_effort_minimal: /minimal/i },
};

// Gemini 2 takes a budget and later ones a level. A model that cannot stop thinking gets its least.
function thinkingConfigOf(
  id: string,
  reasoning: Reasoning,
  hasMinimal: boolean,
): GoogleLanguageModelOptions["thinkingConfig"] {
  const includeThoughts = reasoning !== "off";
  if (id.includes("gemini-2")) {
    const least = id.includes("-pro") ? LEAST_PRO_BUDGET : 0;
    return { thinkingBudget: Math.max(THINKING_BUDGETS[reasoning], least), includeThoughts };
  }
  const least = hasMinimal ? "minimal" : "low";
  return { thinkingLevel: reasoning === "off" ? least : reasoning, includeThoughts };
}
