import { type AnthropicLanguageModelOptions, createAnthropic } from "@ai-sdk/anthropic";
import type { Protocol, Reasoning } from "../options.js";
import type { Provider } from "./provider.js";

const THINKING_BUDGETS = { low: 1024, medium: 4096, high: 16384 };
const ADAPTIVE_FROM = 4.6;
const BOUND_FROM = 5.1;

export const provider: Provider = {
  keyVariables: ["ANTHROPIC_API_KEY"],
  hostedUrl: "https://api.anthropic.com/v1",
  urlVariable: "ANTHROPIC_BASE_URL",
  versionPath: "/v1",
  connect: (id, access) => createAnthropic(access).messages(id),
  dialect: ({ id, reasoning, protocol }) => ({
    providerOptions: { anthropic: thinkingOptions(versionOf(id), reasoning, protocol) },
    needsReasoningBack: true,
    bindsReasoningToPrefix: versionOf(id) >= BOUND_FROM,
    cacheMark: { anthropic: { cacheControl: { type: "ephemeral" } } },
  }),
};

function thinkingOptions(
  version: number,
  reasoning: Reasoning | undefined,
  protocol: Protocol,
): Pick<AnthropicLanguageModelOptions, "thinking" | "effort" | "anthropicBeta"> {
  if (reasoning === undefined) return {};
  if (reasoning === "off") return { thinking: { type: "disabled" } };
  if (version >= ADAPTIVE_FROM) return { thinking: { type: "adaptive" }, effort: reasoning };
  return {
    thinking: { type: "enabled", budgetTokens: THINKING_BUDGETS[reasoning] },
    // Without it, the model thinks only before the first call of a tool loop, which is the whole episode.
    anthropicBeta: protocol === "tools" ? ["interleaved-thinking-2025-05-14"] : undefined,
  };
}

/** 4.5 for claude-sonnet-4-5-20250929, 4 for claude-sonnet-4-20250514, and 0 for any other form. */
function versionOf(id: string): number {
  const [, major = 0, minor = 0] = /claude-[a-z]+-(\d+)(?:-(\d)(?!\d))?/.exec(id) ?? [];
  return Number(`${major}.${minor}`);
}
