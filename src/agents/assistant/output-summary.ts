import { tokensIn } from "../../log/cost.js";
import type { Spending, TOKEN_FIELDS, Usage } from "../../log/records.js";
import type { RequestUsage } from "../price-table.js";
import { assistantError, type ProviderError } from "../provider-error.js";
import type { ToolCalls } from "./tool-calls.js";

/** What an assistant's output has shown so far. */
export class OutputSummary {
  /** The id under which the conversation can go on. */
  conversation: string | undefined;
  /** The model that the program says it will ask. */
  announced: string | undefined;
  /** How often the model has been heard from. */
  answers = 0;
  hasReasoned = false;
  /** The last error, unless the model has answered since. */
  error: ProviderError | undefined;
  /** How many times in a row the error has been of this kind. */
  repeats = 0;
  private readonly answering = new Set<string>();
  private readonly counted = new Set<string>();
  private readonly totals = new Map<unknown, Usage>();
  private readonly responses = new Map<unknown, RequestUsage>();
  private bill = { dollars: 0, tokens: 0 };

  constructor(readonly calls: ToolCalls) {}

  /** Those that played. A program's statistics also count its helpers, so they only stand in. */
  get models(): string[] {
    const onFile = new Set([...this.responses.values()].flatMap(({ model }) => model ?? []));
    // Its files name the model that it asked. If the statistics lack that one, another answered.
    if (this.counted.size > 0 && [...onFile].some((model) => !this.counted.has(model))) onFile.clear();
    const best = [this.answering, onFile, this.counted].find(({ size }) => size > 0);
    return best ? [...best] : this.announced === undefined ? [] : [this.announced];
  }

  played(conversation: unknown, announced?: unknown): void {
    if (typeof conversation === "string") this.conversation = conversation;
    if (typeof announced === "string") this.announced = announced;
  }

  /** The model has said something. */
  answered(model?: unknown): void {
    this.answers += 1;
    if (typeof model === "string") this.answering.add(model);
  }

  /** The program's statistics name this model. */
  used(model: string): void {
    this.counted.add(model);
  }

  called(tool: unknown, id?: unknown, input?: unknown): void {
    this.recovered();
    this.answered();
    this.calls.made(String(tool), id, input);
  }

  failed(message: unknown, status?: unknown): void {
    this.failedAs(assistantError(String(message), typeof status === "number" ? status : undefined));
  }

  /** For a program that names the cause itself. */
  failedAs(error: ProviderError): void {
    this.repeats = error.kind === this.error?.kind ? this.repeats + 1 : 1;
    this.error = error;
  }

  recovered(): void {
    this.error = undefined;
  }

  /** The program's own sum. A later one under the same key takes its place. */
  totalled(usage: Usage, key: unknown = Symbol()): void {
    this.totals.set(key, usage);
  }

  /** The tokens of one response, which stand in when the program is stopped before it has summed them. */
  responded(usage: RequestUsage, key: unknown = Symbol()): void {
    this.responses.set(key, usage);
  }

  /**
   * What the program says that so many of the totalled tokens cost. Some versions of one program bill each
   * prompt and some the whole conversation, so a bill for all tokens so far takes the place of those before it.
   */
  billed(dollars: unknown, tokens: number): void {
    // Zero is what a program says when it has no price.
    if (!Number.isFinite(dollars) || (dollars as number) <= 0) return;
    const before = tokens >= tokensIn(sum(this.totals.values())) ? { dollars: 0, tokens: 0 } : this.bill;
    this.bill = { dollars: before.dollars + (dollars as number), tokens: before.tokens + tokens };
  }

  get requests(): RequestUsage[] {
    return [...this.responses.values()];
  }

  /** Undefined when the program told nothing. It has a cost only if the program billed every token. */
  get usage(): Spending | undefined {
    if (this.totals.size + this.responses.size === 0) return undefined;
    const [total, responses] = [sum(this.totals.values()), sum(this.responses.values())];
    const most = (field: TokenField): number[] => [Math.max(total[field] ?? 0, responses[field] ?? 0)];
    const usage = tokens(
      most("input_tokens"),
      most("cached_tokens"),
      most("output_tokens"),
      most("cache_write_tokens"),
    );
    const { dollars, tokens: billed } = this.bill;
    return dollars > 0 && billed >= tokensIn(usage) ? { ...usage, cost_usd: dollars } : usage;
  }
}

/** Each count is given as the parts that add up to it. Parts that are not counts are passed over. */
export function tokens(
  input: unknown[],
  cached: unknown[],
  output: unknown[],
  written: unknown[] = [],
): Usage {
  const add = (parts: unknown[]): number =>
    parts.reduce<number>(
      (total, part) => total + (Number.isSafeInteger(part) ? Math.max(0, part as number) : 0),
      0,
    );
  return {
    input_tokens: add(input),
    cached_tokens: add(cached),
    output_tokens: add(output),
    ...(add(written) > 0 && { cache_write_tokens: add(written) }),
  };
}

type TokenField = (typeof TOKEN_FIELDS)[number];

export function sum(usages: Iterable<Usage>): Usage {
  const all = [...usages];
  const each = (field: TokenField): unknown[] => all.map((usage) => usage[field]);
  return tokens(
    each("input_tokens"),
    each("cached_tokens"),
    each("output_tokens"),
    each("cache_write_tokens"),
  );
}
