import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { compareGroups } from "../../src/evaluate/stats/compare.js";

const TRIALS = 200;
const TRIALS_A_PILOT = 4;
const PILOT = 40;

/**
 * A map's hardness sets its length and scales its chances. `luck` is shared by the two sides if they are twins,
 * and errors come in bursts, so that steps are not independent.
 */
function play(random, { hardness, luck }, { failure = 0.2, error = 0.1, burst = 1 }) {
  const eligible = 24 + 8 * Math.floor(hardness * 10);
  const errors = () => {
    let count = 0;
    for (let step = 0; step < eligible; step += burst)
      if (random() < error * (0.5 + random())) count += burst;
    return count;
  };
  return {
    success: (luck ?? random()) >= failure * (0.4 + 1.2 * hardness),
    steps: eligible,
    action_budget: 200,
    union_errors: 0,
    exploration_errors: errors(),
    exploration_eligible_steps: eligible,
    exploitation_errors: hardness < 0.25 ? 0 : errors(),
    exploitation_eligible_steps: hardness < 0.25 ? 0 : eligible,
  };
}

function compareOn(random, maps, { a, b, repeats = 1, areTwins = false }, detect) {
  const sides = [[], []];
  for (let index = 0; index < maps; index++) {
    const map = { hardness: random(), luck: areTwins ? random() : undefined };
    for (let replicate = 0; replicate < repeats; replicate++) {
      const head = { id: "", map_id: "", map_hash: String(index), replicate };
      for (const [side, agent] of [a, b].entries())
        sides[side].push({ ...head, ...play(random, map, agent) });
    }
  }
  return compareGroups(...sides, detect);
}

const failing = (a, b) => ({ a: { failure: a }, b: { failure: b } });
const erring = (a, b, burst) => ({ a: { error: a, burst }, b: { error: b, burst } });

// There are many pilots, so the share includes what a pilot gets wrong.
test.each([
  ["success", 0.2, "near a half", failing(0.55, 0.35)],
  ["success", 0.15, "near the ceiling", failing(0.05, 0.2)],
  ["success", 0.15, "with repeats", { ...failing(0.45, 0.3), repeats: 3 }],
  ["success", 0.15, "between twins", { ...failing(0.45, 0.3), areTwins: true }],
  ["success", 0.15, "with repeats that are copies", { ...failing(0.45, 0.3), areTwins: true, repeats: 3 }],
  ["success", 0.2, "after a pilot with no difference", { ...failing(0.5, 0.3), pilot: failing(0.5, 0.5) }],
  ["exploration_error_rate", 0.02, "of single errors", erring(0.1, 0.12, 1)],
  ["exploration_error_rate", 0.05, "in bursts, with repeats", { ...erring(0.2, 0.15, 8), repeats: 2 }],
  ["exploitation_error_rate", 0.05, "that some maps lack", erring(0.1, 0.15, 4)],
  [
    "exploitation_error_rate",
    0.05,
    "after a pilot with no difference",
    { ...erring(0.2, 0.25, 4), pilot: erring(0.2, 0.2, 4) },
  ],
  // A failure uses the whole budget, and these maps' wins leave 0.67 of it, weighed by their chance to fail.
  ["budget_used", 0.134, "through failures", failing(0.2, 0.4)],
])(
  "maps_needed shows a true difference in %s of %f %s, about four times in five",
  (figure, margin, name, truth) => {
    const random = seedrandom(`${figure} ${name}`);
    let [shown, maps, needed] = [0, 0, 0];
    for (let trial = 0; trial < TRIALS; trial++) {
      if (trial % TRIALS_A_PILOT === 0)
        needed = compareOn(random, PILOT, { ...truth, ...truth.pilot }, [{ figure, margin }]).maps_needed[
          figure
        ];
      maps += needed;
      if (compareOn(random, needed, truth).standing[figure] !== "unclear") shown += 1;
    }
    if (process.env.FORAGE_SHOW_COVERAGE) console.log(figure, name, shown / TRIALS, maps / TRIALS);
    expect(shown / TRIALS).toBeGreaterThanOrEqual(0.7);
    expect(shown / TRIALS).toBeLessThanOrEqual(0.9);
  },
);

test("with no error on either side, what is detectable rests on the steps, as the interval does", () => {
  const { detectable, exploration_error_rate: rate } = compareOn(seedrandom("sound"), 10, erring(0, 0, 1));
  expect(detectable.exploration_error_rate / rate.interval[1]).toSatisfy((ratio) => ratio > 1 && ratio < 5);
});
