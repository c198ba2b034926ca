import seedrandom from "seedrandom";

const RESAMPLES = 1000;

/** A figure as a sum over a sum, with one term of each for every map. */
export interface Ratio {
  parts: Float64Array;
  wholes: Float64Array;
}

/**
 * Draws the maps again and again with replacement, and gives each ratio's value in every draw: NaN where
 * it has nothing to count. All ratios share the draws, so those of two agents are paired.
 */
export function resample(ratios: readonly Ratio[]): Float64Array[] {
  const maps = ratios[0]!.parts.length;
  const random = seedrandom.xor128("forage intervals");
  const values = ratios.map(() => new Float64Array(RESAMPLES));
  const drawn = new Int32Array(maps);
  for (let round = 0; round < RESAMPLES; round++) {
    for (let index = 0; index < maps; index++) drawn[index] = random.quick() * maps;
    for (const [which, ratio] of ratios.entries()) values[which]![round] = valueOn(drawn, ratio);
  }
  return values;
}

function valueOn(drawn: Int32Array, { parts, wholes }: Ratio): number {
  let part = 0;
  let whole = 0;
  for (let index = 0; index < drawn.length; index++) {
    part += parts[drawn[index]!]!;
    whole += wholes[drawn[index]!]!;
  }
  return part / whole;
}

/** Over the draws in which both have a value. */
export function covariance(a: Float64Array, b: Float64Array): number {
  let [count, meanA, meanB, products] = [0, 0, 0, 0];
  for (let round = 0; round < a.length; round++) {
    if (Number.isNaN(a[round]! + b[round]!)) continue;
    count += 1;
    const offset = a[round]! - meanA;
    meanA += offset / count;
    meanB += (b[round]! - meanB) / count;
    products += offset * (b[round]! - meanB);
  }
  return count === 0 ? 0 : products / count;
}
