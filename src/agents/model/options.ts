import { choose } from "../../common/choice.js";
import { digest } from "../../common/digest.js";
import { InputError } from "../../common/errors.js";
import type { JsonObject } from "../../common/json.js";
import { decimalNumber, wholeNumber } from "../../common/number.js";
import { quote } from "../../common/text.js";
import type { Condition } from "../../conditions/condition.js";
import { type ExtraBody, parseExtraBody } from "../../conditions/extra-body.js";
import type { AgentFlags } from "../agent.js";
import { type Limits, limitsOf } from "../limits.js";
import { PROMPT_VERSION } from "./prompt.js";

const PROVIDER_NAMES = ["openai", "anthropic", "google", "compatible"] as const;
const REASONING_LEVELS = ["off", "low", "medium", "high"] as const;
const PROTOCOLS = ["tools", "text"] as const;

const DEFAULT_RETRIES = 6;

export type ProviderName = (typeof PROVIDER_NAMES)[number];
export type Reasoning = (typeof REASONING_LEVELS)[number];
export type Protocol = (typeof PROTOCOLS)[number];

/** The flags of a `model:` agent, resolved. What is undefined is left to the provider. */
export interface ModelOptions extends Limits {
  provider: ProviderName;
  id: string;
  protocol: Protocol;
  reasoning: Reasoning | undefined;
  keepReasoning: boolean;
  temperature: number | undefined;
  maxOutputTokens: number | undefined;
  extraBody: ExtraBody | undefined;
  /** The text of `--prompt-file`. */
  prompt: string | undefined;
  /** How many turns the model is sent. Infinite for all. */
  history: number;
  frames: number;

  retries: number;
  baseUrl: string | undefined;
}

export function resolveOptions(name: string, flags: AgentFlags, condition: Condition): ModelOptions {
  const read = <Value>(key: string, parse: (text: string) => Value): Value | undefined =>
    flags[key] === undefined ? undefined : parse(String(flags[key]));
  return {
    ...parseName(name),
    protocol:
      read("protocol", (text) => choose("--protocol", text, PROTOCOLS)) ??
      (condition.preset === "paper" ? "text" : "tools"),
    reasoning: read("reasoning", (text) => choose("--reasoning", text, REASONING_LEVELS)),
    keepReasoning: flags.keepReasoning === true,
    temperature: read("temperature", (text) => decimalNumber("--temperature", text, 0, 2)),
    maxOutputTokens: read("maxOutputTokens", (text) => wholeNumber("--max-output-tokens", text, 1)),
    extraBody: read("extraBody", parseExtraBody),
    prompt: read("promptText", String),
    history: read("history", parseHistory) ?? Number.POSITIVE_INFINITY,
    frames: read("frames", (text) => wholeNumber("--frames", text, 0, 2)) ?? 2,
    ...limitsOf(flags),
    retries: read("retries", (text) => wholeNumber("--retries", text, 0, 100)) ?? DEFAULT_RETRIES,
    baseUrl: read("baseUrl", String),
  };
}

/** The agent's part of the condition. */
export function settingsOf(options: ModelOptions, { world }: Condition): JsonObject {
  return {
    model: `${options.provider}/${options.id}`,
    protocol: options.protocol,
    reasoning: options.reasoning ?? null,
    keep_reasoning: options.keepReasoning,
    temperature: options.temperature ?? null,
    max_output_tokens: options.maxOutputTokens ?? null,
    extra_body: options.extraBody?.shown ?? null,
    prompt_file: options.prompt === undefined ? null : digest(options.prompt),
    prompt_version: PROMPT_VERSION,
    history: Number.isFinite(options.history) ? options.history : "all",
    ...(world === "voxel" && { frames: options.frames }),
    timeout: options.timeoutSeconds,
    max_calls: options.maxCalls,
  };
}

// An id may hold "/" itself, as OpenRouter's and Hugging Face's do.
function parseName(name: string): Pick<ModelOptions, "provider" | "id"> {
  const [provider = "", ...rest] = name.split("/");
  const id = rest.join("/").trim();
  if (id === "") {
    throw new InputError(
      `--agent cannot be ${quote(`model:${name}`)}. Use model:PROVIDER/ID, such as model:openai/gpt-4.1.`,
    );
  }
  return { provider: choose("The provider in --agent", provider, PROVIDER_NAMES), id };
}

function parseHistory(text: string): number {
  if (text.trim().toLowerCase() === "all") return Number.POSITIVE_INFINITY;
  if (/^\s*0*[1-9]\d{0,8}\s*$/.test(text)) return Number(text);
  throw new InputError(`--history cannot be ${quote(text)}. Use all, or a whole number of 1 or more.`);
}
