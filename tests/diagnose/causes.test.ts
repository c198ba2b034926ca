import { expect, test } from "vitest";
import { loadSuite } from "../../src/suite/read-suite.js";
import { selectMaps } from "../../src/suite/select.js";
import { FLAWS, findingsOn, STYLES } from "./players.js";

const maps = selectMaps(loadSuite("standard"), { limit: 48 });

// planted.slow.test.ts has every player in every style.
test.each([
  ["forgets all but 12 steps", "random_ties"],
  ["goes by the ruler", "committed"],
  ["now and then sets off for a waiting task", "random_committed"],
  ["leaves the goal for last", "plain"],
  ["slips one move in five", "plain"],
])("a player that %s (%s) is named for it, with slips on top", (name, style) => {
  const { main_cause, causes, memory_steps } = findingsOn(maps, FLAWS[name], STYLES[style], 0.05);
  expect(main_cause).toBe(FLAWS[name].cause);
  expect(Object.values(causes).reduce((sum, share) => sum + share)).toBeCloseTo(1, 9);
  expect(FLAWS[name].span ? [8, 16] : [null]).toContain(memory_steps);
});

test("a sound player gets no cause", () => {
  expect(findingsOn(maps, FLAWS.sound, STYLES.committed, 0)).toMatchObject({
    main_cause: null,
    memory_steps: null,
  });
});
