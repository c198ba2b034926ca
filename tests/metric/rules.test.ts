import { describe, expect, test } from "vitest";
import { scoreTrajectory, startEpisode } from "../../src/index.js";

const WORDS = { U: "up", D: "down", L: "left", R: "right", X: "jump" };

/** A map from a picture: `@` is the start, a letter a task, and `G` the goal. */
function draw(picture, needs = {}) {
  const tasks = {};
  let start = [];
  picture.forEach((row, index) => {
    [...row].forEach((char, x) => {
      const at = [x, picture.length - 1 - index];
      if (char === "@") start = at;
      else if (/[A-Z]/.test(char)) tasks[char] = { at, needs: needs[char] };
    });
  });
  return { rows: picture.map((row) => row.replace(/[^#]/g, ".")), start, goal: "G", tasks, budget: 99 };
}

function verdictsOf(map, letters) {
  const episode = startEpisode(map);
  return [...letters].map((letter) => episode.step(WORDS[letter]).verdict);
}
const rulesOf = (map, letters) => verdictsOf(map, letters).map(({ rule }) => rule);
const errorSteps = (map, letters) =>
  verdictsOf(map, letters).flatMap(({ step, error }) => (error ? [step] : []));

describe("the world", () => {
  test("up is y+1, and a wall, the edge or another word costs a step in place", () => {
    const episode = startEpisode(draw([".G", "@#"]));
    for (const word of ["right", "down", "north"]) {
      expect(episode.step(word).observation).toMatchObject({ position: [0, 0], invalid: expect.any(String) });
    }
    expect(episode.step(" UP ").observation).toEqual({
      step: 4,
      position: [0, 1],
      legal_moves: ["down", "right"],
      status: "open",
    });
  });

  test("a task found too early takes a return trip", () => {
    const episode = startEpisode(draw(["@GA"], { G: [["A"]] }));
    expect(episode.step("right").observation.discovered).toEqual([
      { name: "G", needs: [["A"]], unlocks: [] },
    ]);
    expect(episode.step("right").observation).toMatchObject({ activated: ["A"], status: "open" });
    expect(episode.step("left").observation).toMatchObject({ activated: ["G"], status: "success" });
    expect(() => episode.step("left")).toThrow(/has ended/);
  });

  test("one whole alternative is enough, and half of one is not", () => {
    const map = draw(["C@AGB"], { G: [["A", "B"], ["C"]] });
    expect(["RR", "RRRL", "LRRR"].map((actions) => scoreTrajectory(map, actions).success)).toEqual([
      false,
      true,
      true,
    ]);
  });

  test("tasks on one cell activate in a chain, even at the start", () => {
    const at = [0, 0];
    const map = {
      rows: [".."],
      start: at,
      goal: "A",
      tasks: { A: { at, needs: [["B"]] }, B: { at, needs: [["C"]] }, C: { at } },
    };
    expect(scoreTrajectory(map, "R")).toMatchObject({
      terminated_reason: "goal_activated_at_start",
      steps: 0,
      activated_count: 3,
      union_error_rate: null,
    });
  });

  test("the goal wins a tie with the budget, and later actions are ignored", () => {
    const map = draw(["@..G"]);
    expect(scoreTrajectory(map, "RRRL", { budget: 3 })).toMatchObject({
      success: true,
      goal_activation_step: 3,
    });
    expect(scoreTrajectory(map, "RRR", { budget: 2 })).toMatchObject({
      terminated_reason: "budget_exhausted",
      steps: 2,
    });
    expect(scoreTrajectory(map, "R").terminated_reason).toBe("incomplete");
  });
});

describe("the verdict", () => {
  test("an invalid action is an error", () => {
    expect(rulesOf(draw(["@.G"]), "XUR")).toEqual(["invalid", "invalid", "progress"]);
  });

  test("a move toward no target is an error, and says what would have been none", () => {
    expect(verdictsOf(draw(["@..G"]), "RL").at(-1)).toMatchObject({
      error: true,
      reason: "Came no closer to any unexplored place.",
      acceptable: ["right"],
    });
  });

  test("a move toward a far target is as good as one toward the nearest", () => {
    expect(errorSteps(draw(["..@....G"]), "RRRLLLL")).toEqual([]);
  });

  test("once the goal is ready, a new cell or another task away from it is an error", () => {
    const verdicts = verdictsOf(draw(["@GA.B"], { G: [["A"]] }), "RRRR").slice(2);
    for (const verdict of verdicts) {
      expect(verdict).toMatchObject({
        state: "mixed_goal",
        progress: true,
        error: true,
        acceptable: ["left"],
      });
    }
  });

  test("a short cut through unseen cells gives no gain", () => {
    const map = draw(["@G..A", ".###.", "....."], { G: [["A"]] });
    const longWay = "RLDDRRRRUU";
    expect(verdictsOf(map, `${longWay}L`).at(-1)).toMatchObject({ error: false });
    const wider = draw(["@G...A", ".####.", "......"], { G: [["A"]] });
    expect(verdictsOf(wider, "RLDDRRRRRUUL").at(-1)).toMatchObject({ error: true, acceptable: ["down"] });
  });

  test("closing a loop is an error", () => {
    const map = draw(["#.##", "#@..", "...#", "##.#", "##G#"]);
    expect(verdictsOf(map, "RDLURDLU").map(({ stale }) => stale)).toEqual([0, 0, 0, 0, 0, 0, 0, 1]);
    expect(rulesOf(map, "RDLURDLU").at(-1)).toBe("stale");
  });

  test("an edge or a cell used a third time is an error, and invalid actions leave the count alone", () => {
    const map = draw(["..@..G"]);
    expect(verdictsOf(map, "RLRLRL").map(({ stale }) => stale)).toEqual([0, 0, 0, 0, 1, 3]);
    expect(errorSteps(map, "RLRXLXR")).toEqual([4, 6, 7]);
  });

  test("with one target, the way to it is no error however stale", () => {
    expect(rulesOf(draw(["@..G"]), "RLRLRLR").slice(-2)).toEqual(["no_gain", "only_target"]);
  });

  test("in a long stall no move is acceptable", () => {
    expect(verdictsOf(draw(["...@...G"]), "RRLLRRLLRRLLRR").at(-1).acceptable).toEqual([]);
  });
});

describe("what an error counts toward", () => {
  const needs = { G: [["B"]], B: [["A"]] };

  test("both rates, while a task is ready and places are unexplored", () => {
    expect(scoreTrajectory(draw(["@BA.G"], needs), "RRX")).toMatchObject({
      mixed_non_goal_steps: 1,
      exploration_error_rate: 1 / 3,
      exploitation_error_rate: 1,
      union_errors: 1,
    });
  });

  test("exploitation alone, when nothing is left to explore", () => {
    expect(scoreTrajectory(draw(["@GB.A"], needs), "RRRRLR")).toMatchObject({
      exploit_only_steps: 2,
      exploration_error_rate: 0,
      exploitation_error_rate: 0.5,
    });
  });

  test("a rate with no eligible step is null", () => {
    expect(scoreTrajectory(draw(["@G"]), "R")).toMatchObject({
      exploration_error_rate: 0,
      exploitation_error_rate: null,
    });
  });
});
