import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3GenerateResult,
} from "@ai-sdk/provider";
import { warnOnce } from "../../common/errors.js";
import { type Endpoint, findEndpoint } from "./endpoint.js";
import type { ModelOptions, ProviderName } from "./options.js";
import type { Dialect, Provider } from "./providers/provider.js";

const PROVIDERS: Record<ProviderName, () => Promise<{ provider: Provider }>> = {
  openai: () => import("./providers/openai.js"),
  anthropic: () => import("./providers/anthropic.js"),
  google: () => import("./providers/google.js"),
  compatible: () => import("./providers/compatible.js"),
};

export type ModelInput = Pick<LanguageModelV3CallOptions, "prompt" | "tools">;

/**
 * A model under one set of options. It calls the AI SDK's provider directly:
 * `generateText` would parse a call's arguments before the server could judge and log them.
 */
export class Model {
  private constructor(
    readonly options: ModelOptions,
    readonly endpoint: Endpoint,
    readonly dialect: Dialect,
    private readonly sdk: LanguageModelV3,
  ) {}

  /** Sends nothing. Throws if the key or the URL is missing. */
  static async load(options: ModelOptions): Promise<Model> {
    const { provider } = await PROVIDERS[options.provider]();
    const endpoint = findEndpoint(provider, options);
    return new Model(
      options,
      endpoint,
      provider.dialect(options),
      provider.connect(options.id, endpoint.access),
    );
  }

  get name(): string {
    return `model:${this.options.provider}/${this.options.id}`;
  }

  async generate(request: ModelInput, abortSignal: AbortSignal): Promise<LanguageModelV3GenerateResult> {
    const { temperature, maxOutputTokens } = this.options;
    const { providerOptions } = this.dialect;
    return this.sdk.doGenerate({ ...request, temperature, maxOutputTokens, providerOptions, abortSignal });
  }

  /** `what` follows the model's name. */
  warnOnce(what: string, topic = what): void {
    warnOnce(`${this.name} ${this.endpoint.hide(what)}`, `${this.endpoint.origin} ${this.name} ${topic}`);
  }
}
