import type { Tally } from "../row.js";
import { byFigure, FIGURES, type Figure, TERMS } from "./figures.js";
import { covariance, type Ratio, resample } from "./resample.js";

/** At 95%. */
export type Interval = [low: number, high: number];

const Z = 1.959963984540054;
/** A variance below this is rounding. */
const NO_SPREAD = 1e-20;

/** The rows of each map. */
type Maps = readonly (readonly Tally[])[];

interface Estimate {
  value: number;
  interval: Interval;
  /** By how much one more independent trial could move it. */
  grain: number;
  resampled: Float64Array;
}

export interface Difference {
  a: number | null;
  b: number | null;
  /** B minus A. */
  difference: number | null;
  interval: Interval | null;
}

export function intervalsOf(maps: Maps): Record<Figure, Interval | null> {
  const ratios = ratiosOf(maps, () => 1);
  const estimates = estimateAll(ratios, resample(ratios));
  return byFigure((figure) => estimates[figure]?.interval ?? null);
}

/** Two sides' rows for the same maps, in the same order. */
export function pairedDifferences(mapsA: Maps, mapsB: Maps): Record<Figure, Difference> {
  const [ratiosA, ratiosB] = [evenRatiosOf(mapsA), evenRatiosOf(mapsB)];
  const resampled = resample([...ratiosA, ...ratiosB]);
  const estimatesA = estimateAll(ratiosA, resampled);
  const estimatesB = estimateAll(ratiosB, resampled.slice(ratiosA.length));
  return byFigure((figure) => {
    const [a, b] = [estimatesA[figure], estimatesB[figure]];
    if (!a || !b) return { a: a?.value ?? null, b: b?.value ?? null, difference: null, interval: null };
    return { a: a.value, b: b.value, difference: b.value - a.value, interval: differenceInterval(a, b) };
  });
}

/** Two sides' values of one quantity on the same maps. One map gives no interval. */
export function pairedMeans(pairs: readonly (readonly [a: number, b: number])[]): Difference {
  const maps = pairs.length;
  if (maps === 0) return { a: null, b: null, difference: null, interval: null };
  const [a, b] = [0, 1].map(
    (side) => sum(Float64Array.from(pairs, (pair) => pair[side]!)) / maps,
  ) as Interval;
  if (maps === 1) return { a, b, difference: b - a, interval: null };
  const parts = Float64Array.from(pairs, ([ofA, ofB]) => ofB - ofA);
  const [resampled] = resample([{ parts, wholes: parts.map(() => 1) }]) as [Float64Array];
  // As if one map had differed by one more, so that agreeing so far is never taken for certainty.
  const half = Z * Math.sqrt((covariance(resampled, resampled) + 1 / maps ** 2) * allowanceFor(maps));
  return { a, b, difference: b - a, interval: [b - a - half, b - a + half] };
}

function wilson(share: number, trials: number): Interval {
  const pull = Z ** 2 / trials;
  const middle = (share + pull / 2) / (1 + pull);
  const half = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return [share === 0 ? 0 : middle - half, share === 1 ? 1 : middle + half];
}

function ratiosOf(maps: Maps, weightOf: (rows: readonly Tally[]) => number): Ratio[] {
  return FIGURES.map((figure) => {
    const sums = (term: (row: Tally) => number): Float64Array =>
      new Float64Array(maps.map((rows) => weightOf(rows) * rows.reduce((sum, row) => sum + term(row), 0)));
    return { parts: sums(TERMS[figure].part), wholes: sums(TERMS[figure].whole) };
  });
}

// Otherwise a side that repeated only the hard maps would look worse than one that did not.
function evenRatiosOf(maps: Maps): Ratio[] {
  const replicates = maps.reduce((sum, rows) => sum + rows.length, 0) / maps.length;
  return ratiosOf(maps, (rows) => replicates / rows.length);
}

function estimateAll(ratios: Ratio[], resampled: Float64Array[]): Record<Figure, Estimate | null> {
  const estimates = byFigure((figure, index) => estimate(figure, ratios[index]!, resampled[index]!));
  const { success, budget_used: budget } = estimates;
  if (success && budget && success.value > 0) {
    // A failure counts as the whole budget, and resampling cannot show failures that have not happened yet.
    const savedByASuccess = (1 - budget.value) / success.value;
    budget.interval[1] = Math.max(budget.interval[1], 1 - success.interval[0] * savedByASuccess);
    budget.grain = Math.max(budget.grain, success.grain * savedByASuccess);
  }
  return estimates;
}

/**
 * Wilson's interval on as many independent trials as would vary the way the resampled maps do. That is
 * at most the count itself, and at least one trial a map.
 */
function estimate(figure: Figure, { parts, wholes }: Ratio, resampled: Float64Array): Estimate | null {
  const count = sum(wholes);
  if (count === 0) return null;
  const value = Math.min(1, sum(parts) / count);
  const maps = wholes.filter((whole) => whole > 0).length;
  const fewest = count ** 2 / sum(wholes.map((whole) => whole ** 2));
  const variance = covariance(resampled, resampled);
  const isRate = figure !== "success" && figure !== "budget_used";

  let trials = fewest;
  if (variance > NO_SPREAD)
    trials = Math.max(fewest, (value * (1 - value)) / (variance * allowanceFor(maps)));
  // Replicates that all agree may be copies of each other, but steps without an error are still steps.
  else if (isRate && (maps > 1 || value === 0)) trials = count;
  if (figure !== "budget_used") trials = Math.min(trials, count);
  return { value, interval: wilson(value, trials), grain: 1 / trials, resampled };
}

/** Few maps understate their own variance: Bessel's correction, and Student's t by its series. */
function allowanceFor(maps: number): number {
  const freedom = maps - 1;
  const tOverZ = 1 + (Z ** 2 + 1) / (4 * freedom) + (5 * Z ** 4 + 16 * Z ** 2 + 3) / (96 * freedom ** 2);
  return (maps / freedom) * tOverZ ** 2;
}

/** Newcombe's way to join two intervals, with the correlation that resampling the pairs shows. */
function differenceInterval(a: Estimate, b: Estimate): Interval {
  const spread = Math.sqrt(covariance(a.resampled, a.resampled) * covariance(b.resampled, b.resampled));
  const shared = covariance(a.resampled, b.resampled);
  // As if one more trial had gone each side's way, so that agreeing so far is never taken for certainty.
  const discounted = Math.max(Math.min(shared, 0), Math.min(shared, spread) - a.grain * b.grain);
  const correlation = spread > NO_SPREAD ? Math.max(-1, discounted / spread) : 0;
  const join = (x: number, y: number): number => Math.sqrt(x ** 2 + y ** 2 - 2 * correlation * x * y);
  return [
    b.value - a.value - join(b.value - b.interval[0], a.interval[1] - a.value),
    b.value - a.value + join(b.interval[1] - b.value, a.value - a.interval[0]),
  ];
}

function sum(values: Float64Array): number {
  return values.reduce((total, value) => total + value, 0);
}
