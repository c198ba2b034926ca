import { tokensIn } from "../../log/cost.js";
import type { Spending, TOKEN_FIELDS, Usage } from "../../log/records.js";
import { TOOLS } from "../../mcp/tools.js";
import type { Request } from "../price-table.js";
import { assistantError, type ProviderError } from "../provider-error.js";

/** Tools that some assistants cannot be made to drop, and that reach nothing outside the conversation. */
const HARMLESS =
  /^(todo_?(read|write|list)|write_todos|update_(plan|topic)|tool_?search|(list|read)_?mcp_?resource.*|request_user_input.*|invalid)$/i;

/** Shell, file, web and sub-agent tools, by the words that assistants name them with. */
const REACHES_OUT =
  /bash|shell|exec|command|read|write|edit|replace|patch|glob|grep|^ls$|^list$|file|directory|web|fetch|browser|^task$|agent/i;

/** What an assistant's output has shown so far. */
export class OutputSummary {
  /** The id under which the conversation can go on. */
  conversation: string | undefined;
  readonly models = new Set<string>();
  /** The last error, unless the model has answered since. */
  error: ProviderError | undefined;
  /** How many times in a row the error has been of this kind. */
  repeats = 0;
  private readonly foreignCalls = new Map<string, string>();
  private readonly totals = new Map<unknown, Usage>();
  private readonly responses = new Map<unknown, Request>();
  private bill = { dollars: 0, tokens: 0 };

  constructor(private readonly toolPrefix: string) {}

  /** The tools other than forage's that the model reached for. */
  get foreignTools(): string[] {
    return [...new Set(this.foreignCalls.values())];
  }

  played(conversation: unknown, model?: unknown): void {
    if (typeof conversation === "string") this.conversation = conversation;
    if (typeof model === "string") this.models.add(model);
  }

  called(tool: unknown, id?: unknown): void {
    this.recovered();
    const name = String(tool);
    const isOwn = name.startsWith(this.toolPrefix) || TOOLS.some((own) => own.name === name);
    if (!isOwn && !HARMLESS.test(name)) this.foreignCalls.set(`${id} ${name}`, name);
  }

  /** A made-up tool that came to nothing is forgiven. A try for a shell, a file or the web is not. */
  refused(id: unknown): void {
    for (const [key, name] of this.foreignCalls) {
      if (key === `${id} ${name}` && !REACHES_OUT.test(name)) this.foreignCalls.delete(key);
    }
  }

  failed(message: unknown, status?: unknown): void {
    const error = assistantError(String(message), typeof status === "number" ? status : undefined);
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
  responded(usage: Request, key: unknown = Symbol()): void {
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

  get requests(): Request[] {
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

function sum(usages: Iterable<Usage>): Usage {
  const all = [...usages];
  const each = (field: TokenField): unknown[] => all.map((usage) => usage[field]);
  return tokens(
    each("input_tokens"),
    each("cached_tokens"),
    each("output_tokens"),
    each("cache_write_tokens"),
  );
}
