import { InputError } from "../../common/errors.js";
import { choose } from "../../common/flag-values.js";
import { quote } from "../../common/text.js";
import type { AgentOptions } from "../../conditions/condition.js";

const PROVIDER_NAMES = ["openai", "anthropic", "google", "compatible"] as const;

export type ProviderName = (typeof PROVIDER_NAMES)[number];
export type Reasoning = NonNullable<ModelOptions["reasoning"]>;
export type Protocol = ModelOptions["protocol"];

/** A `model:` agent's name and settings. What is undefined is left to the provider. */
export interface ModelOptions extends AgentOptions<"model"> {
  provider: ProviderName;
  id: string;
}

// An id may hold "/" itself, as OpenRouter's and Hugging Face's do.
export function parseModelName(name: string): Pick<ModelOptions, "provider" | "id"> {
  const [provider = "", ...rest] = name.split("/");
  const id = rest.join("/").trim();
  if (id === "") {
    throw new InputError(
      `--agent cannot be ${quote(`model:${name}`)}. Use model:PROVIDER/ID, such as model:openai/gpt-4.1.`,
    );
  }
  return { provider: choose("The provider in --agent", provider, PROVIDER_NAMES), id };
}
