import { createOpenAI } from "@ai-sdk/openai";
import type { Quirk } from "../model-server.js";
import type { Provider } from "./provider.js";

const NEVER_REASONS = /^(ft:|chat)?gpt-([34]|\d+-chat)/;

export const provider: Provider = {
  keyVariables: ["OPENAI_API_KEY"],
  hostedUrl: "https://api.openai.com/v1",
  urlVariable: "OPENAI_BASE_URL",
  connect: (id, access) => createOpenAI(access).responses(id),
  dialect({ id, reasoning, keepReasoning }, quirks) {
    const reasoningEffort = reasoning === "off" ? leastEffort(id, quirks) : reasoning;
    // The SDK knows a reasoning model by its id, and an Azure deployment may have any name.
    const isAskedToReason = reasoningEffort !== undefined || (keepReasoning && reasoning !== "off");
    const forceReasoning = (isAskedToReason && !NEVER_REASONS.test(id)) || undefined;
    return {
      // Unstored, each request holds the whole conversation, so the transcript is enough to go on from.
      providerOptions: { openai: { store: false, reasoningEffort, forceReasoning } },
      alwaysReasons: reasoningEffort === "low",
    };
  },
  complaints: {
    refuses_effort_none: /['"`]none\\?['"`].{0,20}not supported/i,
    refuses_effort_minimal: /['"`]minimal\\?['"`].{0,20}not supported/i,
    refuses_effort: /unsupported parameter.{0,5}reasoning|encrypted content is not supported/i,
  },
};

/** Not every model can stop reasoning, and one that never reasons takes no effort at all. */
function leastEffort(id: string, quirks: ReadonlySet<Quirk>): string | undefined {
  if (NEVER_REASONS.test(id) || quirks.has("refuses_effort")) return undefined;
  if (/^(o\d|gpt-6-astra|gpt-6\.1-sol)/.test(id) || quirks.has("refuses_effort_minimal")) return "low";
  return /^gpt-5(-|$)/.test(id) || quirks.has("refuses_effort_none") ? "minimal" : "none";
}
