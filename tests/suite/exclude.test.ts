import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateMap, readSuite } from "../../src/index.js";
import { generatorExcluding } from "../../src/suite/generate/exclusion.js";
import { renameTasks } from "../../src/worlds/map.js";
import { forage } from "../support/cli.js";
import { fromJsonLines, suiteFile } from "../support/files.js";

const SMALLEST = ["--exploration", "lower", "--tasks", "easier", "--count", "500"];
const generate = async (...args) => fromJsonLines((await forage(["generate", ...args])).stdout);

/** These maps have two tasks, of which the goal needs the other. */
const shapeOf = ({ rows, start, goal, tasks }) =>
  JSON.stringify([rows, start, tasks[goal].at, tasks[tasks[goal].needs[0][0]].at]);

test("--exclude draws again just those maps that a suite has under other names", async () => {
  const standard = new Set((await readSuite("standard")).slice(0, 10).map(shapeOf));
  const [plain, clean] = await Promise.all([
    generate(...SMALLEST),
    generate(...SMALLEST, "--exclude", "standard"),
  ]);
  expect(plain.filter((map) => standard.has(shapeOf(map))).length).toBeGreaterThan(5);
  expect(clean.filter((map) => standard.has(shapeOf(map)))).toEqual([]);
  expect(new Set(clean.map(({ id }) => id)).size).toBe(500);
  for (const [index, map] of plain.entries())
    if (!standard.has(shapeOf(map))) expect(clean[index]).toEqual(map);
});

test("names, budgets and the order of needs make no difference, and the needs themselves do", () => {
  const options = { tasks: "harder", seed: 3 };
  const map = generateMap(options);
  const disguised = { ...renameTasks(map, (name) => [...name].reverse().join("")), id: "other", budget: 5 };
  for (const task of Object.values(disguised.tasks))
    task.needs = task.needs.map((group) => group.reverse()).reverse();
  expect(generatorExcluding([disguised])(options).rows).not.toEqual(map.rows);
  disguised.tasks[disguised.goal].needs = [];
  expect(generatorExcluding([disguised])(options)).toEqual(map);
});

test("a profile with no map left is refused", () => {
  const levels = { exploration: "lower", tasks: "easier" };
  const seeds = ["0", ...Array.from({ length: 1000 }, (_, index) => `0.redraw${index + 1}`)];
  const generate = generatorExcluding(seeds.map((seed) => generateMap({ ...levels, seed })));
  expect(() => generate(levels)).toThrow(/--exclude leaves no map/);
});

test("the excluded suite must exist, and is never written over", async () => {
  expect(await forage(["generate", "--exclude", "standrad"])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining('Did you mean "standard"'),
  });
  const suite = suiteFile(generateMap());
  const before = readFileSync(suite, "utf8");
  expect((await forage(["generate", "--exclude", suite, "--out", suite])).code).toBe(2);
  expect(readFileSync(suite, "utf8")).toBe(before);
});
