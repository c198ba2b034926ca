import { expect, test } from "vitest";
import { loadSuite } from "../../src/suite/read-suite.js";
import { selectMaps } from "../../src/suite/select.js";
import { FLAWS, findingsOn, STYLES } from "./players.js";

const maps = selectMaps(loadSuite("standard"), { limit: 48 });
const cases = Object.keys(FLAWS).flatMap((name) => [0, 0.05].map((slips) => [name, slips]));

test.each(cases)("%s, with %f of slips, in every style", (name, slips) => {
  const { cause, span } = FLAWS[name];
  for (const [style, habits] of Object.entries(STYLES)) {
    const { main_cause, memory_steps, errors, causes } = findingsOn(maps, FLAWS[name], habits, slips);
    const planted = cause ?? (slips > 0 ? "slip" : null);
    if (process.env.FORAGE_SHOW_PLANTED)
      console.log(
        [name, slips, style, planted, main_cause, causes[planted], errors, memory_steps].join("\t"),
      );
    // A goal that is found last cannot be ignored, so this flaw may leave too few errors to name.
    expect(main_cause, style).toBe(cause === "goal_ignored" && errors < 20 ? null : planted);
    if (span) expect(Math.abs(Math.log2(memory_steps / span)), style).toBeLessThanOrEqual(1);
    else expect(memory_steps, style).toBeNull();
  }
});
