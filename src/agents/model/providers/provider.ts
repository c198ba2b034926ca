import type { LanguageModelV3, LanguageModelV3Prompt, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { Quirk } from "../model-server.js";
import type { ModelOptions } from "../options.js";

/** How a provider's SDK reaches its server. */
export interface ClientSettings {
  baseURL: string;
  apiKey: string | undefined;
  fetch: typeof fetch;
}

/** What one model needs that others do not. */
export interface Dialect {
  providerOptions: SharedV3ProviderOptions;
  /** Whether reasoning must go back to the provider with the tool calls that it led to. */
  needsReasoningBack?: boolean;
  /** Whether reasoning is refused once anything before it in the conversation has changed. */
  bindsReasoningToPrefix?: boolean;
  /** Marks the end of a prefix to cache, for a provider that does not find it by itself. */
  cacheMark?: SharedV3ProviderOptions;
  /** Whether `--reasoning off` can only ask for little reasoning, and not for none. */
  alwaysReasons?: boolean;
  /** Whether the server has refused to be sent reasoning. */
  takesNoReasoning?: boolean;
  /** Puts a conversation in the form that the server takes. */
  reshape?(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt;
}

export interface Provider {
  /** The first that is set holds the key. */
  keyVariables: readonly string[];
  /** Left out for a server of the user's own, which needs an address and may need no key. */
  hostedUrl?: string;
  /** Holds another address, unless `--base-url` does. */
  urlVariable: string;
  /** For a base URL with no path, which is how the provider's own SDK takes it. */
  versionPath?: string;
  connect(id: string, access: ClientSettings): LanguageModelV3;
  dialect(options: ModelOptions, quirks: ReadonlySet<Quirk>): Dialect;
  /** The words of a refusal by which a server shows each quirk. The first that matches counts. */
  complaints?: Partial<Record<Quirk, RegExp>>;
}
