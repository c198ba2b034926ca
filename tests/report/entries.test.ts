import { expect, test } from "vitest";
import { costsOf } from "../../src/evaluate/costs.js";
import { TALLY_FIELDS } from "../../src/evaluate/row.js";

test("the page keeps enough of a row to count an unpriced episode that spent tokens and made no step", () => {
  const unpriced = { steps: 0, success: false, cost_usd: null, cost_source: null };
  const rows = [{ ...unpriced, input_tokens: 900 }, { ...unpriced, output_tokens: 40 }, unpriced];
  const kept = rows.map((row) => Object.fromEntries(TALLY_FIELDS.map((field) => [field, row[field]])));

  expect(costsOf(kept).cost_unknown).toBe(2);
});
