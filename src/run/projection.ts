// From a few played episodes to those that are left. Maps differ much in size and tokens grow faster than
// steps, so a mean of the pilot would mislead. Two lines are fitted instead, in logarithms: the agent's steps
// against a map's size, and what it spent against what fixed sizes of messages would give for those steps.
import { mean, sum } from "simple-statistics";

/** What is known of a map before it is played. */
export interface MapScale {
  budget: number;
  /** In steps. */
  size: number;
  /** The tokens of so many steps, up to a factor. */
  load(steps: number): number;
}

export interface Played extends MapScale {
  steps: number;
}

/** One amount, such as output tokens, for the episodes that are left. */
export interface Projection {
  /** For each of them. */
  expected: number[];
  atFullBudget: number[];
  /** Their sum is likely to lie between the expected one divided by this, and multiplied by it. */
  factor: number;
}

/** Until a pilot shows otherwise, a line's slope is 1, give or take this. */
const SLOPE_ERROR = 0.3;
/** Points that lie on a line by chance do not make it certain. */
const LEAST_SCATTER = 0.1;
/** A few episodes may agree by chance, so their spread is pooled with this one, as if of so many more. */
const USUAL = { spread: 0.45, episodes: 10 };
/** Standard errors on either side. */
const REACH = 1.8;

/** `amounts` has one for each episode of the pilot. */
export function project(
  pilot: readonly Played[],
  amounts: readonly number[],
  left: readonly MapScale[],
): Projection {
  const least = Math.min(...amounts.filter((amount) => amount > 0));
  if (!Number.isFinite(least))
    return { expected: left.map(() => 0), atFullBudget: left.map(() => 0), factor: 1 };
  const stepsOf = ({ steps }: Played): number => Math.max(1, steps);
  const loads = pilot.map((played) => played.load(stepsOf(played)));
  const bySize = fitPower(
    pilot.map(({ size }) => size),
    pilot.map(stepsOf),
  );
  const byLoad = fitPower(
    loads,
    amounts.map((amount) => Math.max(amount, least)),
  );

  // A tiny map says little of the large ones, on which most is spent.
  const weights = shares(pilot.map(({ size }) => Math.sqrt(size)));
  const averaged = (values: readonly number[]): number =>
    sum(values.map((value, index) => value * weights[index]!));
  const amountOn = (index: number, map: MapScale, steps: number, power = byLoad.power): number =>
    amounts[index]! * (map.load(steps) / loads[index]!) ** power;
  /** For each episode of the pilot, what each map would take if it went the same way. */
  const forecastsUnder = (sizePower: number, loadPower: number): number[][] =>
    pilot.map((played, index) =>
      left.map((map) => {
        const steps = Math.round(stepsOf(played) * (map.size / played.size) ** sizePower);
        return amountOn(index, map, Math.max(1, Math.min(map.budget, steps)), loadPower);
      }),
    );
  const forecasts = forecastsUnder(bySize.power, byLoad.power);
  const expected = left.map((_, at) => averaged(forecasts.map((each) => each[at]!)));
  const total = sum(expected);

  const episodes = 1 / sumOfSquares(weights);
  const deviation = averaged(forecasts.map((each) => (sum(each) / total - 1) ** 2));
  const variance =
    (episodes * deviation + USUAL.episodes * USUAL.spread ** 2) / (episodes - 1 + USUAL.episodes);
  // The pilot's own luck, the luck of the maps that are left, and the error of each slope.
  const luck = variance * (1 / episodes + sumOfSquares(shares(expected)));
  const slopeErrors = [
    forecastsUnder(bySize.power - bySize.error, byLoad.power),
    forecastsUnder(bySize.power, byLoad.power - byLoad.error),
  ].map((others) => Math.log(averaged(others.map(sum)) / total));
  return {
    expected,
    atFullBudget: left.map((map) => averaged(pilot.map((_, index) => amountOn(index, map, map.budget)))),
    factor: Math.exp(REACH * Math.sqrt(luck + sumOfSquares(slopeErrors))),
  };
}

const sumOfSquares = (values: readonly number[]): number => sum(values.map((value) => value ** 2));

function shares(values: number[]): number[] {
  const whole = sum(values);
  return values.map((value) => value / whole);
}

/** The power of x that y grows by, drawn towards 1 as far as the points leave it in doubt. */
function fitPower(xs: readonly number[], ys: readonly number[]): { power: number; error: number } {
  const [x, y] = [xs, ys].map((values) => {
    const logs = values.map(Math.log);
    const middle = mean(logs);
    return logs.map((log) => log - middle);
  }) as [number[], number[]];
  const dot = (a: number[], b: number[]): number => sum(a.map((value, index) => value * b[index]!));
  const [xx, xy] = [dot(x, x), dot(x, y)];
  const unexplained = Math.max(0, dot(y, y) - (xx > 0 ? xy ** 2 / xx : 0));
  const noise = (unexplained + LEAST_SCATTER ** 2) / Math.max(1, xs.length - 1);
  const pull = noise / SLOPE_ERROR ** 2;
  return { power: Math.max(0, (xy + pull) / (xx + pull)), error: Math.sqrt(noise / (xx + pull)) };
}
