import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { mean, sampleStandardDeviation } from "simple-statistics";
import { beforeAll, describe, expect, test } from "vitest";
import { generateMap } from "../../src/suite/generate/generate-map.js";
import { loadSuite } from "../../src/suite/read-suite.js";
import { figuresOf } from "../support/map-figures.js";

const REFERENCE = process.env.FORAGE_REFERENCE;
const MAPS_FOR_EACH_PROFILE = 200;
const FIGURES = ["open_cells", "cycle_rank", "task_pair_distance", "dag_depth"];

describe.skipIf(!REFERENCE)("against the authors' published maps", () => {
  let profiles = [];

  beforeAll(() => {
    const rows = parse(readFileSync(join(REFERENCE, "published-maps.csv")), { columns: true, cast: true });
    profiles = rows.map((published) => {
      const levels = { exploration: published.exploration, tasks: published.task_dag };
      const ours = Array.from({ length: MAPS_FOR_EACH_PROFILE }, (_, index) =>
        figuresOf(generateMap({ ...levels, index })),
      );
      return { levels, published, ours };
    });
    expect(profiles).toHaveLength(25);
  });

  test("we measure their maps as they do", () => {
    const { maps } = loadSuite(join(REFERENCE, "maps.jsonl.gz"));
    for (const { levels, published } of profiles) {
      const theirs = maps
        .filter(({ profile }) => profile.exploration === levels.exploration && profile.tasks === levels.tasks)
        .map(figuresOf);
      for (const figure of Object.keys(theirs[0])) {
        expect(mean(theirs.map((map) => map[figure])), figure).toBeCloseTo(published[figure], 9);
      }
    }
  });

  test.each(FIGURES)("%s is within 10% overall, and five standard errors in each profile", (figure) => {
    const rows = profiles.map(({ published, ours }) => {
      const values = ours.map((map) => map[figure]);
      const gap = Math.abs(mean(values) - published[figure]);
      // Our deviation, over their sample size: a deviation of theirs can be 0 by chance.
      const standardError = sampleStandardDeviation(values) / Math.sqrt(published.maps);
      return { ours: mean(values), theirs: published[figure], errors: gap === 0 ? 0 : gap / standardError };
    });
    const [ours, theirs] = [mean(rows.map((row) => row.ours)), mean(rows.map((row) => row.theirs))];
    const worst = Math.max(...rows.map((row) => row.errors));
    const gap = mean(rows.map((row) => Math.abs(row.ours / row.theirs - 1)));
    console.info(figure, { ours, theirs, meanGapInAProfile: gap, worstInStandardErrors: worst });
    expect(Math.abs(ours / theirs - 1)).toBeLessThan(0.1);
    expect(worst).toBeLessThan(5);
  });
});
