import * as v from "valibot";
import type { JsonObject } from "../common/json.js";
import type { Price } from "../conditions/price.js";
import type { Spending, Usage } from "./records.js";

/** What an episode cost. An agent that no runner has timed, such as a baseline, has neither field. */
export interface Cost {
  /** Null is unknown. */
  cost_usd?: number | null;
  /** `price` for `--price`, `report` for the agent's own word, `table` for the price table. */
  cost_source?: string | null;
}

const UNKNOWN: Cost = { cost_usd: null, cost_source: null };
const rate = v.pipe(v.number(), v.finite(), v.minValue(0));
const priceSchema = v.object({ input: rate, cached: rate, output: rate, cache_write: rate });

export function tokensIn({ input_tokens = 0, output_tokens = 0 }: Usage): number {
  return input_tokens + output_tokens;
}

/** Sheds what adding fractions leaves in the last digits. */
export function roundDollars(dollars: number): number {
  return Number(dollars.toPrecision(12));
}

/** The input by how it is billed. Whatever a server claims, the parts are no more than the whole. */
export function inputParts(usage: Usage): { fresh: number; cached: number; written: number } {
  const { input_tokens: input = 0, cached_tokens = 0, cache_write_tokens = 0 } = usage;
  const cached = Math.min(cached_tokens, input);
  const written = Math.min(cache_write_tokens, input - cached);
  return { fresh: input - cached - written, cached, written };
}

/** Undefined without a price, and without tokens: an agent that tells of none has not played for nothing. */
export function costAt(price: Price | undefined, usage: Usage): number | undefined {
  if (!price || tokensIn(usage) === 0) return undefined;
  const { fresh, cached, written } = inputParts(usage);
  const input = fresh * price.input + cached * price.cached + written * price.cache_write;
  return roundDollars((input + (usage.output_tokens ?? 0) * price.output) / 1e6);
}

/** The last price that was noted holds for the whole episode, so that one can be given or corrected later. */
export function priceIn(notes: readonly JsonObject[]): Price | undefined {
  return notes.map(({ price }) => price).findLast((price) => v.is(priceSchema, price));
}

/** Adds a usage record to an episode's logged cost. Any tokens that came without one leave it unknown. */
export function addCost(sum: Cost | undefined, record: Spending): Cost | undefined {
  const { cost_usd, cost_source = null } = record;
  if (cost_usd === undefined) return tokensIn(record) > 0 ? UNKNOWN : sum;
  return sum === UNKNOWN ? sum : { cost_usd: roundDollars((sum?.cost_usd ?? 0) + cost_usd), cost_source };
}

export function costOf(episode: { usage: Usage; notes: JsonObject[]; loggedCost: Cost | undefined }): Cost {
  const { usage, notes, loggedCost } = episode;
  const priced = costAt(priceIn(notes), usage);
  if (priced !== undefined) return { cost_usd: priced, cost_source: "price" };
  return loggedCost ?? (Object.keys(usage).length > 0 ? UNKNOWN : {});
}
