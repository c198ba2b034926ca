import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Referee } from "../../src/metric/referee.js";
import { poolRates } from "../../src/metric/score.js";
import { parseMap } from "../../src/suite/parse-map.js";
import { loadSuite } from "../../src/suite/read-suite.js";
import { actionOf } from "../../src/worlds/game.js";
import { VOXEL } from "../../src/worlds/voxel/voxel.js";
import { forgetsCells, forgetsTasks, nearestTarget } from "./agents.js";
import { play } from "./support.js";

function verdictsOf(map, words) {
  const referee = new Referee(play(map));
  return words.map((word) => referee.explainStep(actionOf(VOXEL, word)).verdict);
}

function scoreAgent(map, makeAgent) {
  const [referee, agent] = [new Referee(play(map)), makeAgent()];
  while (referee.game.status === "open") referee.step(agent(referee.game));
  return referee.score();
}

describe("worked examples", () => {
  const errorSteps = (map, words) =>
    verdictsOf(map, words).flatMap(({ step, error }) => (error ? [step] : []));
  const crossroads = parseMap({
    id: "crossroads",
    rows: ["#.#.#", "#.#..", "....#", "#.###", "..###"],
    start: [1, 2],
    goal: "G",
    tasks: { G: { at: [3, 4] } },
  });

  test("looking around is no error, and spinning on is", () => {
    expect(errorSteps(crossroads, Array(3).fill("turn_left"))).toEqual([]);
    // Turns 4 and 8 face a dead end that is all known. From turn 12, each pose is reached a third time.
    expect(errorSteps(crossroads, Array(15).fill("turn_left"))).toEqual([4, 8, 12, 13, 14, 15]);
  });

  test("a goal that is seen is ready, so looking around instead of going there is an error", () => {
    const map = parseMap({
      id: "hall",
      rows: [".", ".", "."],
      start: [0, 0],
      goal: "G",
      tasks: { G: { at: [0, 2] } },
    });
    expect(verdictsOf(map, ["turn_left", "forward", "turn_right"])).toMatchObject([
      { state: "mixed_goal", rule: "no_gain", progress: true, acceptable: ["forward"] },
      { rule: "invalid", acceptable: ["turn_right"] },
      { error: false },
    ]);
  });
});

describe.skipIf(!process.env.FORAGE_REFERENCE)("on the authors' maps", () => {
  const scoresOf = (agent) =>
    loadSuite(join(process.env.FORAGE_REFERENCE, "maps.jsonl.gz")).maps.map((map) => scoreAgent(map, agent));

  test("an agent that heads for the nearest target wins them all with no error", () => {
    const scores = scoresOf(nearestTarget);
    expect(scores).toHaveLength(250);
    expect(scores.filter(({ success, union_errors }) => !success || union_errors > 0)).toEqual([]);
  });

  test("one that forgets cells makes only exploration errors", () => {
    const rates = poolRates(scoresOf(forgetsCells));
    expect(rates.exploration_error_rate).toBeGreaterThan(0.05);
    expect(rates.exploitation_error_rate).toBe(0);
  });

  test("one that forgets tasks makes only exploitation errors", () => {
    const rates = poolRates(scoresOf(forgetsTasks));
    expect(rates.exploration_error_rate).toBe(0);
    expect(rates.exploitation_error_rate).toBeGreaterThan(0.05);
  });
});
