import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { fitsOf } from "../../src/evaluate/stats/fits.js";
import { evaluateJson } from "../support/cli.js";
import { REFERENCE } from "../support/reference.js";
import { LOSE, trajectories } from "./results.js";

const group = (success, exploration, exploitation = null, condition = {}) => ({
  success,
  exploration_error_rate: exploration,
  exploitation_error_rate: exploitation,
  condition: { suite: "s", world: "grid", ...condition },
});
const LINE = [group(0.9, 0.01), group(0.5, 0.1), group(0.1, 1)];

test.skipIf(!REFERENCE)("the authors' 29 models give the authors' lines to six digits", () => {
  const models = parse(readFileSync(join(REFERENCE, "published-models.csv")), { columns: true, cast: true });
  const fits = fitsOf(
    models.map((model) =>
      group(
        model.success,
        model.exploration_errors / model.exploration_eligible_steps,
        model.exploitation_error_rate,
      ),
    ),
  );
  const digits = ({ slope, r2, n, caution }) => [slope.toFixed(6), r2.toFixed(6), n, caution];
  expect(digits(fits.exploration)).toEqual(["-0.747825", "0.806170", 29, undefined]);
  expect(digits(fits.exploitation)).toEqual(["-0.617224", "0.848247", 29, undefined]);
});

test("groups with a rate of zero or null are left out and counted, and few groups get a caution", () => {
  expect(fitsOf([...LINE, group(1, 0), group(1, null)])).toEqual({
    exploration: {
      slope: expect.closeTo(-0.4, 12),
      intercept: expect.closeTo(0.1, 12),
      r2: expect.closeTo(1, 12),
      n: 3,
      left_out: 2,
      caution: expect.stringContaining("fewer than ten"),
    },
    exploitation: null,
  });
});

test("there is no fit over two groups, two suites or two worlds", () => {
  expect(fitsOf(LINE.slice(1))).toBeNull();
  expect(fitsOf([...LINE, group(0.2, 0.3, null, { suite: "other" })])).toBeNull();
  expect(fitsOf([...LINE, group(0.2, 0.3, null, { world: "voxel" })])).toBeNull();
});

test("equal rates give no line, and equal successes a flat one with no R²", () => {
  expect(fitsOf([0.1, 0.5, 0.9].map((success) => group(success, 0.2))).exploration).toBeNull();
  const flat = fitsOf([0.1, 0.2, 0.3].map((rate) => group(0.7, rate))).exploration;
  expect(flat).toMatchObject({ slope: 0, intercept: 0.7, r2: null });
});

test("evaluate fits whole groups, even when --by splits them", async () => {
  const input = trajectories({ a: ["XRR", "RR"], b: ["XRR", LOSE], c: [LOSE, LOSE] });
  const { groups, fits } = await evaluateJson(...input, "--by", "exploration");
  expect(groups).toHaveLength(6);
  expect(fits).toEqual(fitsOf([group(1, 1 / 5), group(0.5, 11 / 13), group(0, 1)]));
});
