import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findBaseline } from "../../src/agents/baselines/catalog.js";
import { scoreBaseline } from "../../src/agents/baselines/driver.js";
import { poolRates } from "../../src/metric/score.js";
import { parseMap } from "../../src/suite/parse-map.js";
import { loadSuite } from "../../src/suite/read-suite.js";
import { Board } from "../../src/worlds/board.js";
import { budgetFor } from "../../src/worlds/game.js";
import { GRID } from "../../src/worlds/grid/grid.js";
import { VOXEL } from "../../src/worlds/voxel/voxel.js";
import { runFolder } from "../run/support.js";
import { anyMap, seeded } from "../support/arbitraries.js";

const PURPOSEFUL = [
  "random_revisit",
  "frontier_revisit",
  "goal_revisit",
  "online_planner",
  "sweep_then_exploit",
  "dependency_greedy",
  "balanced_utility",
];
const flagsFor = (names) => names.flatMap((name) => ["--agent", `baseline:${name}`]);
const score = (name, map, world = GRID, factor = null) =>
  scoreBaseline(name, { world, board: new Board(map), budget: budgetFor(map, world, factor) });
const mapOf = (map) => parseMap({ format: "forage-map/1", id: "test", goal: "G", budget: 99, ...map });
const standard = loadSuite("standard").maps.filter((_, index) => index % 5 === 0);
const ratesOf = (name) => poolRates(standard.map((map) => score(name, map)));

describe("the published baselines", () => {
  test("win any map, given the steps, and never hit a wall", () => {
    fc.assert(
      fc.property(anyMap, (drawn) => {
        const map = mapOf(drawn);
        for (const name of PURPOSEFUL)
          expect(score(name, map, GRID, 20), name).toMatchObject({ success: true, invalid_actions: 0 });
        expect(score("random_walk", map).invalid_actions).toBe(0);
      }),
      seeded(150),
    );
  });

  test("differ in what they do once the goal is ready", () => {
    // Going left, they pass G and a side cell, and find K one cell before the end.
    const map = mapOf({
      rows: ["......", "###.##"],
      start: [5, 1],
      tasks: { G: { at: [4, 1], needs: [["K"]] }, K: { at: [1, 1] } },
    });
    expect(score("frontier_revisit", map)).toMatchObject({ steps: 7, exploitation_errors: 0 });
    expect(score("sweep_then_exploit", map)).toMatchObject({ steps: 11, exploitation_errors: 2 });
  });

  test("play through the tools as they do alone, under every condition", async () => {
    const names = [...PURPOSEFUL.slice(1), "forgetful:20"];
    const { run } = runFolder();
    const picked = ["--suite", "cooking", "--limit", "1"];
    const rows = [
      ...(await run(flagsFor(names), picked, "--preset", "paper")).rows,
      ...(
        await run(flagsFor(names), picked, "--memory", "summary", "--feedback", "step", "--max-batch", "1,32")
      ).rows,
    ];
    expect(rows).toHaveLength(names.length * 3);
    const map = loadSuite("cooking").maps.find(({ id }) => id === rows[0].map_id);
    for (const row of rows) expect(row).toMatchObject(score(row.agent.slice("baseline:".length), map));
  });
});

describe("in the voxel world", () => {
  test("frontier_revisit solves every crafting map with hardly an error", async () => {
    const { rows } = await runFolder().run(flagsFor(["frontier_revisit"]), "--world", "voxel");
    expect(rows.map((row) => row.success)).toEqual(loadSuite("crafting").maps.map(() => true));
    const rates = poolRates(rows);
    expect(rates.exploration_error_rate).toBeLessThan(0.01);
    expect(rates.exploitation_error_rate).toBeLessThan(0.01);
  });

  test.each([...PURPOSEFUL.slice(0, -1), "noisy:0.1:0.1"])("%s wins", (name) => {
    expect(score(name, loadSuite("crafting").maps[0], VOXEL).success).toBe(true);
  });

  test("random_walk walks into no wall", () => {
    expect(score("random_walk", loadSuite("crafting").maps[0], VOXEL).invalid_actions).toBe(0);
  });
});

describe("the simulated agents", () => {
  test("are frontier_revisit when they neither blunder nor forget", () => {
    for (const map of standard) {
      const careful = score("frontier_revisit", map);
      expect(score("noisy:0:0", map)).toEqual(careful);
      expect(score(`forgetful:${map.budget}`, map)).toEqual(careful);
    }
  });

  test("P raises the noisy agent's exploration error, and Q its exploitation error", () => {
    const [calm, someP, muchP, someQ, muchQ] = ["0:0", "0.2:0", "0.5:0", "0:0.2", "0:0.5"].map((chances) =>
      ratesOf(`noisy:${chances}`),
    );
    expect(someP.exploration_error_rate).toBeGreaterThan(calm.exploration_error_rate + 0.03);
    expect(muchP.exploration_error_rate).toBeGreaterThan(someP.exploration_error_rate + 0.03);
    expect(muchP.exploitation_error_rate).toBeLessThan(0.02);
    expect(someQ.exploitation_error_rate).toBeGreaterThan(calm.exploitation_error_rate + 0.03);
    expect(muchQ.exploitation_error_rate).toBeGreaterThan(someQ.exploitation_error_rate + 0.03);
    expect(muchQ.exploration_error_rate).toBeLessThan(muchQ.exploitation_error_rate / 2);
  });

  test("the forgetful agent turns back for a task only while it remembers it", () => {
    // It is told of G at step 1, and activates K at step 4. To go back, it must still know of G at step 6.
    const map = mapOf({
      rows: ["........"],
      start: [7, 0],
      tasks: { G: { at: [6, 0], needs: [["K"]] }, K: { at: [3, 0] } },
    });
    expect(score("forgetful:6", map)).toMatchObject({ steps: 7, exploitation_errors: 0 });
    expect(score("forgetful:3", map).exploitation_errors).toBeGreaterThan(0);
  });
});

test.each([
  ["frontier_revist", "grid", 'Did you mean "frontier_revisit"?'],
  ["__proto__", "grid", "There is no baseline"],
  ["noisy:0.1", "grid", "Write it as baseline:noisy:P:Q"],
  ["noisy:0.1:2", "grid", "Q in baseline:noisy:P:Q cannot be"],
  ["forgetful:0", "grid", "N in baseline:forgetful:N cannot be"],
  ["forgetful:5", "voxel", "cannot play in the voxel world"],
  ["balanced_utility", "voxel", "cannot play in the voxel world"],
])("baseline:%s on the %s is refused", (name, world, message) => {
  expect(() => findBaseline(name, world)).toThrow(message);
});
