import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { shippedSuiteText } from "../../scripts/suites/shipped.js";
import { mapHash } from "../../src/suite/identity.js";
import { loadSuite, SHIPPED_SUITES } from "../../src/suite/read-suite.js";
import { profileKey } from "../../src/suite/select.js";
import { GRID } from "../../src/worlds/grid/grid.js";
import { countOpenCells } from "../../src/worlds/map.js";
import { VOXEL } from "../../src/worlds/voxel/voxel.js";
import { parentsOf, walksFrom } from "../support/map-figures.js";
import { playNearestTarget } from "../support/map-players.js";

const suites = Object.fromEntries(SHIPPED_SUITES.map((name) => [name, loadSuite(name).maps]));
const everyMap = Object.values(suites).flat();
const distinct = (values) => new Set(values).size;

describe.each(SHIPPED_SUITES)("%s", (name) => {
  test("is what `npm run suites` writes", () => {
    expect(readFileSync(`episodes/${name}.jsonl`, "utf8").split("\n")).toEqual(
      shippedSuiteText(name).split("\n"),
    );
  });

  test("is won within budget by an agent that goes to the nearest target", () => {
    expect(suites[name].filter((map) => !playNearestTarget(map, GRID).success)).toEqual([]);
  });
});

test("episodes/ holds these suites and nothing else", () => {
  expect(readdirSync("episodes").sort()).toEqual(SHIPPED_SUITES.map((name) => `${name}.jsonl`).sort());
});

test("no map or id is shipped twice", () => {
  expect(distinct(everyMap.map(mapHash))).toBe(everyMap.length);
  expect(distinct(everyMap.map(({ id }) => id))).toBe(everyMap.length);
});

test("every map carries the one canary", () => {
  expect([...new Set(everyMap.map(({ canary }) => canary))]).toEqual([
    expect.stringMatching(/^FORAGE-CANARY:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/),
  ]);
});

test("quick has ten small maps, and on each the goal bars the way to a task that it needs", () => {
  expect(suites.quick).toHaveLength(10);
  for (const map of suites.quick) {
    expect(countOpenCells(map.rows)).toBeLessThan(25);
    const [x, y] = map.tasks[map.goal].at;
    const rows = map.rows.with(-1 - y, [...map.rows.at(-1 - y)].with(x, "#").join(""));
    const stepsTo = walksFrom({ ...map, rows }, map.start);
    expect(parentsOf(map, map.goal).map((name) => stepsTo(map.tasks[name].at))).toContain(undefined);
  }
});

test("standard has ten maps of each of the benchmark's 25 profiles", () => {
  const keys = suites.standard.map(profileKey);
  expect([...new Set(keys)].map((key) => keys.filter((other) => other === key).length)).toEqual(
    Array(25).fill(10),
  );
  expect(keys.join()).not.toContain("extreme");
});

test("hard has 100 different grids, with several hundred open cells and at least 16 tasks", () => {
  expect(distinct(suites.hard.map(({ rows }) => rows.join()))).toBe(100);
  for (const { rows, tasks } of suites.hard) {
    expect(countOpenCells(rows)).toBeGreaterThan(300);
    expect(Object.keys(tasks).length).toBeGreaterThanOrEqual(16);
  }
});

test.each([
  ["cooking", 30, 15],
  ["crafting", 20, 10],
])("%s has %i maps of %i goals, and no task that leads nowhere", (name, maps, goals) => {
  expect(suites[name]).toHaveLength(maps);
  expect(distinct(suites[name].map(({ goal }) => goal))).toBe(goals);
  for (const map of suites[name]) {
    const names = Object.keys(map.tasks);
    const needed = names.flatMap((task) => parentsOf(map, task));
    expect(names.filter((task) => !needed.includes(task))).toEqual([map.goal]);
  }
});

test("every recipe has both an and and an or", () => {
  for (const { id, tasks } of suites.cooking) {
    const needs = Object.values(tasks).map((task) => task.needs ?? []);
    expect(Math.max(...needs.map((ways) => ways.length)), id).toBeGreaterThan(1);
    expect(Math.max(...needs.flat().map((group) => group.length)), id).toBeGreaterThan(1);
  }
});

test("crafting has names that fit a label, and is won in first person with no error", () => {
  for (const map of suites.crafting) {
    for (const name of Object.keys(map.tasks)) expect(name).toMatch(/^[A-Za-z ]{1,12}$/);
    expect(playNearestTarget(map, VOXEL), map.id).toMatchObject({ success: true, union_errors: 0 });
  }
});
