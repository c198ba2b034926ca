// How many maps a difference needs. The maps in hand are scaled up or down and their two sides moved apart,
// and the interval that `compare` would give is asked whether it shows that.
import { byFigure, type Figure, isRate } from "./figures.js";
import { differencesOf, NO_SPREAD, type PairedSamples, type Sample } from "./intervals.js";

/** Four times in five, a measured difference falls short of the true one by fewer standard errors than this. */
const SHORTFALL = 0.8416212335729143;
const MOST_MAPS = 2 ** 30;
/** Differences are found to a tenth of a percentage point. */
const GRADES = 1000;

/** How many maps in all would show this difference four times in five. `maps` is how many are paired now. */
export function mapsNeeded(
  samples: PairedSamples,
  maps: number,
  figure: Figure,
  difference: number,
): number | null {
  return leastThat((count) => count > 1 && wouldShow(samples, figure, difference, count / maps), MOST_MAPS);
}

/** The least difference that the maps in hand would show four times in five. */
export function detectable(samples: PairedSamples, figure: Figure): number | null {
  const grade = leastThat((grade) => wouldShow(samples, figure, grade / GRADES, 1), GRADES);
  return grade && grade / GRADES;
}

function leastThat(holds: (whole: number) => boolean, most: number): number | null {
  if (!holds(most)) return null;
  let [tooFew, enough] = [0, most];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (holds(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

function wouldShow(samples: PairedSamples, figure: Figure, difference: number, times: number): boolean {
  const [a, b] = [samples.a[figure], samples.b[figure]];
  // One map shows nothing of how maps vary.
  if (!a || !b || Math.min(a.maps, b.maps) * Math.min(1, times) < 2) return false;
  // Either side may be the higher, so they part from their middle, in the order that they have now.
  const middle = Math.min(Math.max((a.value + b.value) / 2, difference / 2), 1 - difference / 2);
  const way = b.value >= a.value ? 1 : -1;

  // As in the interval, steps without an error are still steps.
  const isFlawless = isRate(figure) && a.value + b.value === 0;
  const dispersion = isFlawless ? 2 / (a.count + b.count) : dispersionOf(a, b);
  const trials = isFlawless ? 1 / dispersion : trialsOf(a, b);
  // However alike two sides are, a difference means that they differ on that share of their trials.
  const leastVariance = (by: number): number => (figure === "budget_used" ? 0 : binomial(by) / trials);
  // Where the difference's variance lies between that least one, at 0, and that of unrelated sides, at 1.
  const room = a.variance + b.variance - leastVariance(Math.abs(b.value - a.value));
  const isRoomy = room > Math.max(NO_SPREAD, (a.variance + b.variance) / 10);
  const looseness = isRoomy ? Math.max(0, 1 - (2 * samples.covariances[figure]) / room) : 1;
  const partedBy = (by: number): { a: Sample; b: Sample; variance: number } => {
    const moved = (sample: Sample, value: number): Sample => ({
      ...sample,
      value,
      variance: dispersion * binomial(value),
    });
    const [newA, newB] = [moved(a, middle - (way * by) / 2), moved(b, middle + (way * by) / 2)];
    const least = leastVariance(by);
    return {
      a: newA,
      b: newB,
      variance: least + looseness * Math.max(0, newA.variance + newB.variance - least),
    };
  };

  const unlucky = difference - SHORTFALL * Math.sqrt(partedBy(difference).variance / times);
  if (unlucky <= 0) return false;
  const measured = partedBy(unlucky);
  const side = (key: "a" | "b"): PairedSamples["a"] =>
    byFigure(
      (each) => samples[key][each] && scaled(each === figure ? measured[key] : samples[key][each], times),
    );
  const covariance = (measured.a.variance + measured.b.variance - measured.variance) / 2 / times;
  const [low, high] = differencesOf({ a: side("a"), b: side("b"), covariances: byFigure(() => covariance) })[
    figure
  ].interval!;
  return way > 0 ? low > 0 : high < 0;
}

const binomial = (share: number): number => Math.max(0, share * (1 - share));

/** A side's variance over that of one trial. A map is at least one trial, and no more until something varies. */
function dispersionOf(a: Sample, b: Sample): number {
  // Few maps understate their variance, and a pilot that errs low loses more power than one that errs high gains.
  const [ofA, ofB] = [a, b].map(({ variance, maps }) => (variance * (maps + 5)) / (maps - 1)) as [
    number,
    number,
  ];
  const most = 2 / (a.fewest + b.fewest);
  return ofA + ofB > NO_SPREAD ? Math.min(most, (ofA + ofB) / (binomial(a.value) + binomial(b.value))) : most;
}

/** Repeats that vary as much as single episodes would are copies of each other. */
function trialsOf(a: Sample, b: Sample): number {
  const maps = Math.min(a.maps, b.maps);
  const areCopies = (a.variance + b.variance) * maps >= 0.85 * (binomial(a.value) + binomial(b.value));
  return areCopies ? maps : Math.max(a.count, b.count);
}

function scaled({ value, count, maps, fewest, variance }: Sample, times: number): Sample {
  return {
    value,
    count: count * times,
    maps: maps * times,
    fewest: fewest * times,
    variance: variance / times,
  };
}
