import { scoreBaseline } from "../agents/baselines/driver.js";
import { loadListPrice } from "../agents/price-table.js";
import { settingValue } from "../conditions/condition.js";
import { costsOf } from "../evaluate/costs.js";
import type { Row, ScoredEpisode } from "../evaluate/row.js";
import { costAt, inputParts, roundDollars, tokensIn } from "../log/cost.js";
import type { Usage } from "../log/records.js";
import { Board } from "../worlds/board.js";
import { budgetFor } from "../worlds/game.js";
import type { ForageMap } from "../worlds/map.js";
import { WORLDS } from "../worlds/registry.js";
import type { Arm } from "./arms.js";
import { type MapScale, type Played, type Projection, project } from "./projection.js";
import { type Tokens, tokensBySize } from "./token-sizes.js";

/** More episodes than this would only take longer. */
const LARGEST_PILOT = 200;

// These add up over episodes: an episode's low and high are its share of its arm's range.
const COUNTS = [
  "tokens",
  "tokens_at_full_budget",
  "input_tokens",
  "cached_tokens",
  "output_tokens",
  "tokens_low",
  "tokens_high",
] as const;
const DOLLARS = ["cost_usd", "cost_usd_low", "cost_usd_high"] as const;

/** `tokens` are in and out together. Dollars are null when no price is known. */
type Amounts = Record<(typeof COUNTS)[number], number> & Record<(typeof DOLLARS)[number], number | null>;

export interface Estimate extends Amounts {
  cost_source: string | null;
  /** How many played episodes it rests on. With none, it rests on fixed sizes of messages. */
  based_on: number;
}

interface MeasuredMap extends MapScale {
  /** Those of `frontier_revisit`. */
  carefulSteps: number;
  tokensFor(steps: number): Tokens;
}

interface Pricing {
  source: string | null;
  of(usage: Usage): number | undefined;
}

/** An estimate for each of `maps`, which names a map as often as it is to be played. */
export async function estimateArm(
  arm: Arm,
  maps: readonly ForageMap[],
  played: readonly ScoredEpisode[],
): Promise<Estimate[]> {
  if (arm.spec.kind === "baseline") {
    const none = { input_tokens: 0, cached_tokens: 0, output_tokens: 0 };
    return maps.map(() => bySize(none, none, { source: null, of: () => 0 }));
  }
  const measured = new Map([...new Set(maps)].map((map) => [map, measure(arm, map)]));
  const left = maps.map((map) => measured.get(map)!);
  const pricing = await pricingOf(arm);
  const pilot = played
    .filter(({ row }) => row.fault === undefined && (tokensIn(row) > 0 || row.cost_usd))
    .slice(0, LARGEST_PILOT);
  if (pilot.length === 0)
    return left.map((map) => bySize(map.tokensFor(map.carefulSteps), map.tokensFor(map.budget), pricing));
  const rows = pilot.map(({ row }) => row);
  const scales = pilot.map(({ row, map }) => ({ ...measure(arm, map), steps: row.steps }));
  return byPilot(rows, scales, left, pricing);
}

/** Dollars are unknown if any part's are. */
export function sumOf(parts: readonly Amounts[]): Amounts {
  const total = (field: keyof Amounts): number => parts.reduce((sum, part) => sum + part[field]!, 0);
  const isKnown = parts.every(({ cost_usd }) => cost_usd !== null);
  return Object.fromEntries([
    ...COUNTS.map((field) => [field, total(field)]),
    ...DOLLARS.map((field) => [field, isKnown ? roundDollars(total(field)) : null]),
  ]);
}

function measure(arm: Arm, map: ForageMap): MeasuredMap {
  const { condition } = arm.setup;
  const world = WORLDS[condition.world];
  const board = new Board(map);
  const budget = budgetFor(map, world, condition.budget_factor);
  const carefulSteps = scoreBaseline("frontier_revisit", { world, board, budget }).steps;
  const tokensFor = (steps: number): Tokens => tokensBySize(arm, board, steps);
  const loads: number[] = [];
  return {
    budget,
    carefulSteps,
    // A good agent's steps follow the first, and a poor one's the second.
    size: Math.sqrt(Math.max(1, carefulSteps) * Math.max(1, budget)),
    tokensFor,
    load: (steps) => (loads[steps] ??= tokensIn(tokensFor(steps))),
  };
}

async function pricingOf({ flags, agent }: Arm): Promise<Pricing> {
  const price = settingValue("price", flags);
  if (price) return { source: "price", of: (usage) => costAt(price, usage) };
  const listPrice = await loadListPrice(agent.billing);
  return { source: "table", of: (usage) => listPrice?.(usage) };
}

function bySize(careful: Tokens, full: Tokens, pricing: Pricing): Estimate {
  const [low = null, high = null] = [careful, full].map(pricing.of);
  return {
    tokens: tokensIn(careful),
    tokens_at_full_budget: tokensIn(full),
    ...careful,
    tokens_low: tokensIn(careful),
    tokens_high: tokensIn(full),
    cost_usd: low,
    cost_usd_low: low,
    cost_usd_high: high,
    cost_source: low === null ? null : pricing.source,
    based_on: 0,
  };
}

function byPilot(rows: Row[], pilot: Played[], left: MapScale[], pricing: Pricing): Estimate[] {
  const projected = (amountOf: (row: Row) => number): Projection => project(pilot, rows.map(amountOf), left);
  const all = projected(tokensIn);
  const input = projected((row) => row.input_tokens ?? 0);
  // What a cache holds grows faster than the rest, so it is what remains of the input.
  const uncached = projected((row) => (row.input_tokens ?? 0) - inputParts(row).cached);
  const written = projected((row) => inputParts(row).written);
  const output = projected((row) => row.output_tokens ?? 0);
  const usages = left.map((_, at) => ({
    input_tokens: Math.round(input.expected[at]!),
    cached_tokens: Math.round(Math.max(0, input.expected[at]! - uncached.expected[at]!)),
    output_tokens: Math.round(output.expected[at]!),
    cache_write_tokens: written.expected[at]!,
  }));

  // What the logs say was paid knows of long prompts and of an assistant's own rates, so only --price comes first.
  const isPaid = ({ cost_usd }: Row): boolean => typeof cost_usd === "number";
  const isRepriced = pricing.source === "price" && rows.some((row) => tokensIn(row) > 0);
  const paid = isRepriced ? [] : rows.filter(isPaid);
  const dollars =
    paid.length > 0
      ? project(
          pilot.filter((_, at) => isPaid(rows[at]!)),
          paid.map((row) => row.cost_usd!),
          left,
        )
      : { expected: usages.map(pricing.of), factor: projected((row) => pricing.of(row) ?? 0).factor };
  const source = costsOf(paid).cost_source ?? pricing.source;

  return usages.map(({ cache_write_tokens: _, ...usage }, at) => {
    const [tokens, cost] = [tokensIn(usage), dollars.expected[at]];
    const times = (factor: number): number | null =>
      cost === undefined ? null : roundDollars(cost * factor);
    return {
      tokens,
      tokens_at_full_budget: Math.max(tokens, Math.round(all.atFullBudget[at]!)),
      ...usage,
      tokens_low: Math.round(tokens / all.factor),
      tokens_high: Math.round(tokens * all.factor),
      cost_usd: times(1),
      cost_usd_low: times(1 / dollars.factor),
      cost_usd_high: times(dollars.factor),
      cost_source: cost === undefined ? null : source,
      based_on: rows.length,
    };
  });
}
