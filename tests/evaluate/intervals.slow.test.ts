import fc from "fast-check";
import seedrandom from "seedrandom";
import { quantile } from "simple-statistics";
import { expect, test } from "vitest";
import { FIGURES, pooledFigures } from "../../src/evaluate/stats/figures.js";
import { differencesOf, intervalsOf, pairedSamples } from "../../src/evaluate/stats/intervals.js";
import { seeded } from "../support/arbitraries.js";

const MAPS = 50;
const ROUNDS = 300;

const pairedDifferences = (a, b) => differencesOf(pairedSamples(a, b));

const row = (success, errors, eligible, steps = eligible) => ({
  success,
  steps,
  action_budget: 200,
  exploration_errors: errors,
  exploration_eligible_steps: eligible,
  exploitation_errors: 0,
  exploitation_eligible_steps: 0,
});

function wilson(count, n, z = 1.959963984540054) {
  const half = z * Math.sqrt((count * (n - count)) / n + (z * z) / 4);
  return [(count + (z * z) / 2 - half) / (n + z * z), (count + (z * z) / 2 + half) / (n + z * z)];
}

// A map's hardness, from 0 to 1, sets its length and scales its chances, so steps are not independent.
function play(random, hardness, { failure, error, burst = 1 }) {
  const eligible = 20 + Math.floor(hardness * 80);
  let errors = 0;
  for (let step = 0; step + burst <= eligible; step += burst) {
    if (random() < error * 2 * hardness) errors += burst;
  }
  return row(random() >= failure * 2 * hardness, errors, eligible);
}

/** The figures of an agent on endless maps, by summing over hardness. */
function truthOf({ failure, error, burst = 1 }) {
  let [used, errors, steps] = [0, 0, 0];
  for (let length = 20; length < 100; length++) {
    const hardness = (length - 19.5) / 80;
    used += 2 * failure * hardness + ((1 - 2 * failure * hardness) * length) / 200;
    errors += (length - (length % burst)) * error * 2 * hardness;
    steps += length;
  }
  return { success: 1 - failure, budget_used: used / 80, exploration_error_rate: errors / steps };
}

/** How often the intervals hold the truth, and their mean width over the narrowest fixed one that would. */
function judge(name, results, truth) {
  const coverage =
    results.filter(({ interval: [low, high] }) => low <= truth && truth <= high).length / ROUNDS;
  const width = results.reduce((sum, { interval: [low, high] }) => sum + high - low, 0) / ROUNDS;
  const values = results.map(({ value }) => value);
  const ratio = width / (quantile(values, 0.975) - quantile(values, 0.025));
  if (process.env.FORAGE_SHOW_COVERAGE) console.log(name, coverage.toFixed(3), ratio.toFixed(2));
  expect(coverage, name).toBeGreaterThanOrEqual(0.9);
  return ratio;
}

const COMMON = { failure: 0.4, error: 0.2 };
const RARE = { failure: 0.03, error: 0.0004 };

test.each([
  ["common errors", COMMON, 1, 1.25],
  ["common errors, three replicates", COMMON, 3, 1.25],
  ["rare errors", RARE, 1, 1.75],
  ["rare errors, three replicates", RARE, 3, 1.75],
  ["errors in bursts of ten", { failure: 0.1, error: 0.015, burst: 10 }, 1, 1.35],
])(
  "at 50 maps the intervals cover the truth, and are not much wider: %s",
  (name, agent, replicates, widest) => {
    const random = seedrandom.alea(name);
    const runs = Array.from({ length: ROUNDS }, () => {
      const maps = Array.from({ length: MAPS }, random).map((hardness) =>
        Array.from({ length: replicates }, () => play(random, hardness, agent)),
      );
      return { figures: pooledFigures(maps.flat()), intervals: intervalsOf(maps) };
    });
    for (const [figure, truth] of Object.entries(truthOf(agent))) {
      const results = runs.map(({ figures, intervals }) => ({
        value: figures[figure],
        interval: intervals[figure],
      }));
      expect(judge(`${name}: ${figure}`, results, truth), figure).toBeLessThan(widest);
    }
  },
);

test.each([
  ["common", COMMON, { failure: 0.3, error: 0.15 }, 1.25],
  ["rare", RARE, { failure: 0.06, error: 0.001 }, 1.5],
  // A has no spread at all here, yet 50 maps cannot show that it never errs.
  ["never against rare", { failure: 0, error: 0 }, RARE, 2.5],
])("paired intervals cover the true difference: %s", (name, agentA, agentB, widest) => {
  const random = seedrandom.alea(name);
  const runs = Array.from({ length: ROUNDS }, () => {
    const maps = Array.from({ length: MAPS }, random);
    return pairedDifferences(
      ...[agentA, agentB].map((agent) => maps.map((map) => [play(random, map, agent)])),
    );
  });
  for (const [figure, truthB] of Object.entries(truthOf(agentB))) {
    const results = runs.map((run) => ({ value: run[figure].difference, interval: run[figure].interval }));
    const ratio = judge(`paired, ${name}: ${figure}`, results, truthB - truthOf(agentA)[figure]);
    expect(ratio, figure).toBeLessThan(widest);
  }
});

test("ten successes in ten give Wilson's interval, and playing the same maps again does not narrow it", () => {
  for (const replicates of [1, 20]) {
    const maps = Array.from({ length: 10 }, () => Array(replicates).fill(row(true, 0, 30)));
    expect(intervalsOf(maps).success).toEqual([expect.closeTo(0.722467, 6), 1]);
  }
});

test("pairing narrows a difference between agents that find the same maps hard", () => {
  const side = (extra) => Array.from({ length: MAPS }, (_, map) => [row(true, map + extra, 100)]);
  const [low, high] = pairedDifferences(side(0), side(3)).exploration_error_rate.interval;
  const [unpairedLow, unpairedHigh] = intervalsOf(side(0)).exploration_error_rate;
  expect(low).toBeGreaterThan(0);
  expect(high - low).toBeLessThan((unpairedHigh - unpairedLow) / 4);
});

test("a side that repeated only a hard map does not look worse for it", () => {
  const [easy, hard] = [row(true, 0, 10), row(false, 5, 10)];
  const { success } = pairedDifferences([[easy], [hard]], [[easy], [hard, hard, hard]]);
  expect(success).toMatchObject({ a: 0.5, b: 0.5, difference: 0 });
});

const anyRow = fc
  .tuple(fc.boolean(), fc.nat(60), fc.nat(60))
  .map(([success, one, other]) => row(success, Math.min(one, other), Math.max(one, other)));
const anyMaps = fc.array(fc.array(anyRow, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 12 });

test("an interval holds its figure and Wilson's on the counts, and is null only where the figure is", () => {
  const holds = (maps) => {
    const rows = maps.flat();
    const [figures, intervals] = [pooledFigures(rows), intervalsOf(maps)];
    const steps = rows.reduce((sum, { exploration_eligible_steps }) => sum + exploration_eligible_steps, 0);
    for (const figure of FIGURES) {
      expect(intervals[figure] === null).toBe(figures[figure] === null);
      if (figures[figure] === null) continue;
      const count = figure === "success" ? rows.length : steps;
      const least =
        figure === "budget_used"
          ? [figures[figure], figures[figure]]
          : wilson(figures[figure] * count, count);
      const [low, high] = intervals[figure];
      expect(0 <= low && low <= least[0] + 1e-12 && least[1] - 1e-12 <= high && high <= 1 && low < high).toBe(
        true,
      );
    }
  };
  fc.assert(fc.property(anyMaps, holds), seeded(300));
});

test("results compared with themselves differ by zero, which is never taken for certain", () => {
  const holds = (maps) => {
    for (const { difference, interval } of Object.values(pairedDifferences(maps, maps))) {
      if (difference !== null)
        expect([difference, interval[0] < 0, interval[1] > 0]).toEqual([0, true, true]);
    }
  };
  fc.assert(fc.property(anyMaps, holds), seeded(200));
});
