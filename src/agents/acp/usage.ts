import { isObject } from "../../common/json.js";
import type { Spending, Usage } from "../../log/records.js";
import type { Event } from "../../transcript/program-turns.js";
import { sum, tokens } from "../assistant/output-summary.js";

/** An ACP agent's tokens and cost. The protocol has not settled how to count them, and agents differ. */
export class UsageMeter {
  /** Whether this prompt has had a tool call, and so more than one request. */
  hasCalled = false;
  /** False while the model has answered since the cost was told, in a prompt that has not ended. */
  isCostCurrent = true;
  /** Set when a prompt's tokens were just those of its last request. */
  seemsPartial = false;
  private isKnownPartial = false;
  private readonly prompts: Usage[] = [];
  private answers: Usage[] = [];
  private context: unknown;
  private dollars = 0;

  /** Undefined when it told nothing that can be used. */
  get spending(): Spending | undefined {
    const counts = this.isKnownPartial ? [] : [...this.prompts, ...this.answers];
    // Zero is what an agent says when it has no price.
    const cost = this.dollars > 0 && this.isCostCurrent ? { cost_usd: this.dollars } : undefined;
    return counts.length > 0 ? { ...sum(counts), ...cost } : cost;
  }

  answerCounted(usage: Event): void {
    this.answers.push(usageOf(usage));
  }

  /** The cost is the session's so far. */
  updated({ used, cost }: Event): void {
    this.context = used;
    if (cost?.currency !== "USD" || !Number.isFinite(cost.amount)) return;
    this.dollars = cost.amount;
    this.isCostCurrent = true;
  }

  promptEnded(usage: unknown, agent: string | undefined): void {
    // Gemini CLI leaves reasoning out of both the output and the total.
    const total = isObject(usage) ? usageOf(usage, agent === "gemini-cli") : undefined;
    this.prompts.push(...(total ? [total] : this.answers));
    this.seemsPartial ||= this.hasCalled && total !== undefined && total.input_tokens === this.context;
    this.isKnownPartial = this.seemsPartial && agent === "OpenCode";
    [this.answers, this.hasCalled, this.isCostCurrent] = [[], false, true];
  }
}

/** Only the total shows whether the input already holds the cached tokens, and the output the reasoning. */
function usageOf(usage: Event, isThoughtApart = false): Usage {
  const count = (key: string): number => (Number.isSafeInteger(usage[key]) ? usage[key] : 0);
  const [input, output, thought] = [count("inputTokens"), count("outputTokens"), count("thoughtTokens")];
  const [read, written] = [count("cachedReadTokens"), count("cachedWriteTokens")];
  const [cached, beyond] = [read + written, count("totalTokens") - input - output];
  const addsCached = cached > input || beyond === cached || beyond === cached + thought;
  const addsThought = isThoughtApart || thought > output || beyond === thought + (addsCached ? cached : 0);
  return tokens([input, addsCached && cached], [read], [output, addsThought && thought], [written]);
}
