import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { runFolder } from "../run/support.js";
import { REFERENCE } from "../support/reference.js";

const FIGURES = ["success", "steps", "coverage", "exploration_error_rate", "exploitation_error_rate"];

/** For each baseline and budget factor, our `macro` figures beside the published row. */
async function compare(isWanted, ...flags) {
  const published = parse(readFileSync(join(REFERENCE, "published-baselines.csv")), {
    columns: true,
    cast: true,
  }).filter((row) => row.version === "v2" && isWanted(row.baseline));
  const { rows } = await runFolder().run(
    published.flatMap(({ baseline }) => ["--agent", `${baseline}=baseline:${baseline}`]),
    ["--suite", join(REFERENCE, "maps.jsonl.gz"), "--budget-factor", "3,1.5", "--format", "json", ...flags],
  );
  return published.map((theirs) => {
    const group = rows[0].groups.find(
      ({ agent, condition }) => agent === theirs.baseline && condition.budget_factor === theirs.alpha,
    );
    expect(group.episodes).toBe(theirs.runs);
    return { ours: group.macro, theirs, name: `${theirs.baseline} at ${theirs.alpha}` };
  });
}

describe.skipIf(!REFERENCE)("on the authors' maps", () => {
  test("the six deterministic baselines give the published figures", async () => {
    const pairs = await compare((name) => !name.startsWith("random"));
    expect(pairs).toHaveLength(12);
    for (const { ours, theirs, name } of pairs) {
      for (const figure of FIGURES)
        expect(ours[figure], `${figure} of ${name}`).toBeCloseTo(theirs[figure], 9);
    }
  });

  test("the two random ones fall within four standard errors", async () => {
    const pairs = await compare((name) => name.startsWith("random"), "--repeats", "3");
    expect(pairs).toHaveLength(4);
    for (const { ours, theirs, name } of pairs) {
      for (const figure of FIGURES.filter((figure) => theirs[`${figure}_se`] !== "")) {
        const distance = Math.abs(ours[figure] - theirs[figure]);
        expect(distance, `${figure} of ${name}`).toBeLessThanOrEqual(4 * theirs[`${figure}_se`]);
      }
    }
  });
});
