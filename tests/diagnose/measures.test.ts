import fc from "fast-check";
import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { diagnose } from "../../src/evaluate/diagnose/diagnose.js";
import { measure, measuresOf } from "../../src/evaluate/diagnose/measures.js";
import { playActions } from "../../src/metric/playthrough.js";
import { loadSuite } from "../../src/suite/read-suite.js";
import { Board } from "../../src/worlds/board.js";
import { actionOf } from "../../src/worlds/game.js";
import { GRID } from "../../src/worlds/grid/grid.js";
import { VOXEL } from "../../src/worlds/voxel/voxel.js";
import { anyMap, seeded } from "../support/arbitraries.js";
import { RETURN_TRIP } from "../support/maps.js";
import { plainMeasures } from "./plain-measures.js";

const playOn = (world, map, actions) =>
  playActions({ world, board: new Board(map), budget: map.budget }, actions);
const walkOn = (map, words) =>
  playOn(
    GRID,
    { budget: 99, ...map },
    words.split(" ").map((word) => actionOf(GRID, word)),
  );
const diagnosisOf = (play) => diagnose([{ row: play.score(), play: () => play }]);

/** It tends to go straight on, which gets further. One action in twenty is no direction. */
function randomWalk(world, map, seed, steps = map.budget) {
  const random = seedrandom(String(seed));
  let action = 0;
  const actions = Array.from({ length: steps }, () => {
    if (random() < 0.7) action = Math.floor(random() * world.actions.length);
    return random() < 0.05 ? -1 : action;
  });
  return playOn(world, { ...map, budget: steps }, actions);
}

test("a return trip is split into search, finish and detours", () => {
  // A is found at step 4. The agent then bumps, and turns back once on its way to G.
  const { measures, finish } = measure(walkOn(RETURN_TRIP, "up right right right up left right left left"));
  expect(measures).toEqual({
    search_steps: 4,
    finish_steps: 5,
    shortest_finish: 2,
    detour_steps: 3,
    stage: null,
  });
  expect(finish).toEqual({
    actions: [2, 2],
    cells: [
      [3, 1],
      [2, 1],
      [1, 1],
    ],
    tasks: ["G"],
  });
});

test("a failure's stage is how far it got", () => {
  const map = {
    rows: ["...."],
    start: [0, 0],
    goal: "G",
    tasks: { G: { at: [1, 0], needs: [["B"]] }, B: { at: [2, 0], needs: [["A"]] }, A: { at: [3, 0] } },
  };
  const stages = ["right right", "right right right", "right right right left"].map(
    (words) => measure(walkOn(map, words)).measures.stage,
  );
  expect(stages).toEqual(["undiscovered", "unfinished", "unreached"]);
  const won = walkOn(map, "right right right left left");
  expect([true, false].map((success) => measuresOf(won, { success }).stage)).toEqual([null, "unreached"]);
});

test("a finish with too many orders to search is null, and the other measures stand", () => {
  // G needs 30 tasks, which all wait for the key at the corridor's end.
  const names = Array.from({ length: 30 }, (_, index) => `T${index}`);
  const tasks = Object.fromEntries(
    names.map((name, index) => [name, { at: [index + 2, 0], needs: [["K"]] }]),
  );
  const map = {
    rows: [".".repeat(33)],
    start: [0, 0],
    goal: "G",
    tasks: { ...tasks, G: { at: [1, 0], needs: [names] }, K: { at: [32, 0] } },
  };
  expect(measure(walkOn(map, Array(32).fill("right").join(" "))).measures).toMatchObject({
    search_steps: 32,
    shortest_finish: null,
    stage: "unfinished",
  });
});

describe.each([GRID, VOXEL])("in the $name world", (world) => {
  test("the measures agree with a plain version on random walks", () => {
    const stages = new Set();
    const check = (map, play) => {
      const { measures } = measure(play);
      expect(measures).toEqual(plainMeasures(world, { ...map, budget: play.budget }, play.actions));
      stages.add(measures.stage);
    };
    fc.assert(
      fc.property(anyMap, fc.nat(), (map, seed) => check(map, randomWalk(world, map, seed))),
      seeded(300),
    );
    for (const map of loadSuite("quick").maps) check(map, randomWalk(world, map, map.id, 400));
    expect(stages).toEqual(new Set([null, "undiscovered", "unfinished", "unreached"]));
  });

  test("the shortest finish is a route that wins when it is played", () => {
    let walked = 0;
    const property = fc.property(anyMap, fc.nat(), (map, seed) => {
      const play = randomWalk(world, map, seed);
      const { measures, finish } = measure(play);
      if (!finish) return;
      const actions = [...play.actions.slice(0, measures.search_steps), ...finish.actions];
      const again = playOn(world, { ...map, budget: 999 }, actions);
      expect(again.score().success).toBe(true);
      expect(again.game.knowledge.pointOf(again.game.knowledge.tasks.found.get(map.goal).cell)).toEqual(
        finish.cells.at(-1),
      );
      walked += finish.actions.length;
    });
    fc.assert(property, seeded(200));
    expect(walked).toBeGreaterThan(100);
  });

  test("a twin map that agrees on all that was seen gets the same diagnosis", () => {
    let opened = 0;
    for (const map of loadSuite("standard").maps.filter((_, index) => index % 4 === 0)) {
      const play = randomWalk(world, map, map.id, 150);
      const { knowledge } = play.game;
      const [left, bottom] = world.originOn(play.board);
      // In the twin, every wall that was not seen is gone, and every task that was not found is far away.
      const rows = map.rows.map((row, index) =>
        Array.from(`${row}##`, (_, x) =>
          knowledge.isKnownWall(x - left, map.rows.length - 1 - index - bottom) ? "#" : ".",
        ).join(""),
      );
      const tasks = Object.entries(map.tasks).map(([name, task]) => [
        name,
        knowledge.tasks.found.has(name) ? task : { ...task, at: [rows[0].length - 1, 0] },
      ]);
      const twin = { ...map, rows, tasks: Object.fromEntries(tasks), budget: play.budget };
      opened += new Board(twin).openCells - play.board.openCells - 2 * rows.length;
      expect(diagnosisOf(playOn(world, twin, play.actions)), map.id).toEqual(diagnosisOf(play));
    }
    expect(opened).toBeGreaterThan(500);
  });
});
