import type { LanguageModelV3, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { ModelOptions } from "../options.js";

/** How a provider's SDK reaches its server. */
export interface Access {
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
  connect(id: string, access: Access): LanguageModelV3;
  dialect(options: ModelOptions): Dialect;
}
