import { createOpenAI } from "@ai-sdk/openai";
import type { Provider } from "./provider.js";

export const provider: Provider = {
  keyVariables: ["OPENAI_API_KEY"],
  hostedUrl: "https://api.openai.com/v1",
  urlVariable: "OPENAI_BASE_URL",
  connect: (id, access) => createOpenAI(access).responses(id),
  dialect: ({ id, reasoning }) => ({
    providerOptions: {
      // Unstored, each request holds the whole conversation, so the transcript is enough to go on from.
      openai: { store: false, reasoningEffort: reasoning === "off" ? leastEffort(id) : reasoning },
    },
  }),
};

/** Not every model can stop reasoning, and GPT-4 and earlier take no effort at all. */
function leastEffort(id: string): string | undefined {
  if (/^(o\d|gpt-6-astra|gpt-6\.1-sol)/.test(id)) return "low";
  if (/^gpt-5(-|$)/.test(id)) return "minimal";
  return /^gpt-[34]/.test(id) ? undefined : "none";
}
