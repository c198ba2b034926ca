import type { Tally } from "../row.js";
import { byFigure, FIGURES, type Figure, isRate, TERMS } from "./figures.js";
import { covariance, type Ratio, resample } from "./resample.js";

/** At 95%. */
export type Interval = [low: number, high: number];

const Z = 1.959963984540054;
/** A variance below this is rounding. */
export const NO_SPREAD = 1e-20;

/** The rows of each map. */
type Maps = readonly (readonly Tally[])[];

/** All that a figure's interval needs of one side's maps. */
export interface Sample {
  value: number;
  /** Of episodes or steps. */
  count: number;
  /** Those with anything to count. */
  maps: number;
  /** The count of independent trials if each map were one, weighed by its size. */
  fewest: number;
  /** Of the value, over resampled maps. */
  variance: number;
}

type Samples = Record<Figure, Sample | null>;

/** Two sides on the same maps. */
export interface PairedSamples {
  a: Samples;
  b: Samples;
  covariances: Record<Figure, number>;
}

interface Estimate extends Sample {
  interval: Interval;
  /** By how much one more independent trial could move it. */
  grain: number;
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
  const estimates = estimateAll(samplesOf(ratios, resample(ratios)));
  return byFigure((figure) => estimates[figure]?.interval ?? null);
}

/** Two sides' rows for the same maps, in the same order. */
export function pairedSamples(mapsA: Maps, mapsB: Maps): PairedSamples {
  const [ratiosA, ratiosB] = [evenRatiosOf(mapsA), evenRatiosOf(mapsB)];
  const resampled = resample([...ratiosA, ...ratiosB]);
  const resampledB = resampled.slice(ratiosA.length);
  return {
    a: samplesOf(ratiosA, resampled),
    b: samplesOf(ratiosB, resampledB),
    covariances: byFigure((_, index) => covariance(resampled[index]!, resampledB[index]!)),
  };
}

export function differencesOf(samples: PairedSamples): Record<Figure, Difference> {
  const [estimatesA, estimatesB] = [estimateAll(samples.a), estimateAll(samples.b)];
  return byFigure((figure) => {
    const [a, b] = [estimatesA[figure], estimatesB[figure]];
    if (!a || !b) return { a: a?.value ?? null, b: b?.value ?? null, difference: null, interval: null };
    return {
      a: a.value,
      b: b.value,
      difference: b.value - a.value,
      interval: differenceInterval(a, b, samples.covariances[figure]),
    };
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

function samplesOf(ratios: Ratio[], resampled: Float64Array[]): Samples {
  return byFigure((_, index) => {
    const { parts, wholes } = ratios[index]!;
    const count = sum(wholes);
    if (count === 0) return null;
    return {
      value: Math.min(1, sum(parts) / count),
      count,
      maps: wholes.filter((whole) => whole > 0).length,
      fewest: count ** 2 / sum(wholes.map((whole) => whole ** 2)),
      variance: covariance(resampled[index]!, resampled[index]!),
    };
  });
}

function estimateAll(samples: Samples): Record<Figure, Estimate | null> {
  const estimates = byFigure((figure) => samples[figure] && estimate(figure, samples[figure]));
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
function estimate(figure: Figure, sample: Sample): Estimate {
  const { value, count, maps, fewest, variance } = sample;

  let trials = fewest;
  if (variance > NO_SPREAD)
    trials = Math.max(fewest, (value * (1 - value)) / (variance * allowanceFor(maps)));
  // Replicates that all agree may be copies of each other, but steps without an error are still steps.
  else if (isRate(figure) && (maps > 1 || value === 0)) trials = count;
  if (figure !== "budget_used") trials = Math.min(trials, count);
  return { ...sample, interval: wilson(value, trials), grain: 1 / trials };
}

/** Few maps understate their own variance: Bessel's correction, and Student's t by its series. */
function allowanceFor(maps: number): number {
  const freedom = maps - 1;
  const tOverZ = 1 + (Z ** 2 + 1) / (4 * freedom) + (5 * Z ** 4 + 16 * Z ** 2 + 3) / (96 * freedom ** 2);
  return (maps / freedom) * tOverZ ** 2;
}

/** Newcombe's way to join two intervals, with the correlation that resampling the pairs shows. */
function differenceInterval(a: Estimate, b: Estimate, shared: number): Interval {
  const spread = Math.sqrt(a.variance * b.variance);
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
