import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3GenerateResult,
} from "@ai-sdk/provider";
import { warnOnce } from "../../common/errors.js";
import { type Endpoint, findEndpoint } from "./endpoint.js";
import { ModelServer, type Quirk } from "./model-server.js";
import type { ModelOptions, ProviderName } from "./options.js";
import type { Dialect, Provider } from "./providers/provider.js";
import type { RequestError } from "./request-error.js";

const PROVIDERS: Record<ProviderName, () => Promise<{ provider: Provider }>> = {
  openai: () => import("./providers/openai.js"),
  anthropic: () => import("./providers/anthropic.js"),
  google: () => import("./providers/google.js"),
  compatible: () => import("./providers/compatible.js"),
};

/** A chat template that refuses a conversation does so with status 500. */
const ABOUT_FORM: readonly RequestError["kind"][] = ["refused", "bad_request", "server_error"];
const LONGEST_COMPLAINT = 4000;
const COMMON_COMPLAINTS: Provider["complaints"] = {
  refuses_repeated_ids:
    /duplicate.{0,40}(\b|_)id|ids?\b.{0,40}(unique|duplicate)|duplicate (tool|function).call/i,
};

export type ModelInput = Pick<LanguageModelV3CallOptions, "prompt" | "tools">;

/**
 * A model under one set of options. It calls the AI SDK's provider directly:
 * `generateText` would parse a call's arguments before the server could judge and log them.
 */
export class Model {
  readonly server: ModelServer;
  private readonly sdk: LanguageModelV3;

  private constructor(
    readonly options: ModelOptions,
    readonly endpoint: Endpoint,
    private readonly provider: Provider,
  ) {
    this.server = ModelServer.of(endpoint.access.baseURL, this.name);
    this.sdk = provider.connect(options.id, endpoint.access);
  }

  /** Sends nothing. Throws if the key or the URL is missing. */
  static async load(options: ModelOptions): Promise<Model> {
    const { provider } = await PROVIDERS[options.provider]();
    return new Model(options, findEndpoint(provider, options), provider);
  }

  get name(): string {
    return `model:${this.options.provider}/${this.options.id}`;
  }

  get dialect(): Dialect {
    return this.provider.dialect(this.options, this.server.quirks);
  }

  /** The most tokens that an answer may have, if a flag says. */
  get outputCap(): number | undefined {
    const { max_tokens, max_completion_tokens, max_output_tokens } = this.options.extraBody?.fields ?? {};
    const caps = [max_completion_tokens, max_output_tokens, max_tokens, this.options.maxOutputTokens];
    return caps.find((cap): cap is number => typeof cap === "number" && cap > 0);
  }

  async generate(request: ModelInput, abortSignal: AbortSignal): Promise<LanguageModelV3GenerateResult> {
    const { temperature, maxOutputTokens } = this.options;
    const { providerOptions, reshape } = this.dialect;
    const prompt = reshape?.(request.prompt) ?? request.prompt;
    return this.sdk.doGenerate({
      ...request,
      prompt,
      temperature,
      maxOutputTokens,
      providerOptions,
      abortSignal,
    });
  }

  /** Whether an error asks for a form that the request, which was sent under the quirks `heeded`, did not have. */
  learnFrom({ kind, body = "" }: RequestError, heeded: ReadonlySet<Quirk>): boolean {
    if (!ABOUT_FORM.includes(kind)) return false;
    const said = body.slice(0, LONGEST_COMPLAINT);
    const complaints = Object.entries({ ...COMMON_COMPLAINTS, ...this.provider.complaints }) as [
      Quirk,
      RegExp,
    ][];
    const quirk = complaints.find(([quirk, words]) => !heeded.has(quirk) && words.test(said))?.[0];
    if (quirk) this.server.quirks.add(quirk);
    return quirk !== undefined;
  }

  /** `what` follows the model's name. */
  warnOnce(what: string, topic = what): void {
    warnOnce(`${this.name} ${this.endpoint.hide(what)}`, `${this.endpoint.origin} ${this.name} ${topic}`);
  }
}
