import fc from "fast-check";
import { mean } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { digest } from "../../src/common/digest.js";
import { InputError } from "../../src/common/errors.js";
import { freshMap } from "../../src/suite/fresh.js";
import { generateMap, generateSuite } from "../../src/suite/generate/generate-map.js";
import { EXPLOITATION_LEVELS, EXPLORATION_LEVELS, TASK_LEVELS } from "../../src/suite/generate/levels.js";
import { mapHash } from "../../src/suite/identity.js";
import { parseMap } from "../../src/suite/parse-map.js";
import { GRID } from "../../src/worlds/grid/grid.js";
import { countOpenCells } from "../../src/worlds/map.js";
import { figuresOf, parentsOf, walksFrom } from "../support/map-figures.js";
import { playKnowingTheMap, playNearestTarget } from "../support/map-players.js";

const anyOptions = fc.record({
  exploration: fc.constantFrom(...EXPLORATION_LEVELS),
  exploitation: fc.constantFrom(...EXPLOITATION_LEVELS),
  tasks: fc.constantFrom(...TASK_LEVELS),
  seed: fc.oneof(fc.integer(), fc.string({ unit: "grapheme" }), fc.string({ minLength: 300 })),
  index: fc.nat(),
});
const forAnyOptions = (check) => fc.assert(fc.property(anyOptions, check), { seed: 1, numRuns: 60 });
const sample = (count, options) =>
  Array.from({ length: count }, (_, index) => generateMap({ ...options, index }));
const ALL_LEVELS = { exploration: EXPLORATION_LEVELS, exploitation: EXPLOITATION_LEVELS, tasks: TASK_LEVELS };

function expectRising(values) {
  for (const [place, value] of values.slice(1).entries()) expect(value).toBeGreaterThan(values[place]);
}

describe("a generated map", () => {
  test("is read back unchanged, with a cell of its own for the start and each task", () => {
    forAnyOptions((options) => {
      const map = generateMap(options);
      const line = JSON.stringify(map);
      expect(JSON.stringify(parseMap(JSON.parse(line)))).toBe(line);
      const cells = [map.start, ...Object.values(map.tasks).map(({ at }) => at)].map(String);
      expect(new Set(cells).size).toBe(cells.length);
      expect(map.budget).toBe(3 * countOpenCells(map.rows));
      expect(options).toMatchObject(map.profile);
    });
  });

  test("is won within its budget, whatever the seed", () => {
    forAnyOptions((options) => {
      expect(playKnowingTheMap(generateMap(options)).status).toBe("success");
    });
  });

  test("is won within its budget, in every profile", () => {
    for (const map of generateSuite({ ...ALL_LEVELS, count: 1, seed: "any" })) {
      expect(playKnowingTheMap(map).status, map.id).toBe("success");
    }
  });

  // No route at all wins the first grid that is drawn for these.
  test.each([1070, 1901, 3399])("is drawn again if it cannot be won (index %i)", (index) => {
    const map = generateMap({ exploration: "lower", exploitation: "high", tasks: "harder", index });
    expect(playKnowingTheMap(map).status).toBe("success");
  });

  test("has a goal that every other task leads to", () => {
    forAnyOptions((options) => {
      const map = generateMap(options);
      const reached = new Set([map.goal]);
      for (const name of reached) for (const parent of parentsOf(map, name)) reached.add(parent);
      expect(reached).toEqual(new Set(Object.keys(map.tasks)));
    });
  });

  test("has names that say nothing of a task's place in the graph", () => {
    const maps = sample(400, { exploration: "lower", tasks: "medium" });
    const names = maps.flatMap((map) => Object.keys(map.tasks));
    expect(names.filter((name) => !/^[A-HJ-NP-Z2-9]{4}$/.test(name))).toEqual([]);
    const rankOf = (map, name) => Object.keys(map.tasks).sort().indexOf(name);
    const roots = (map) => Object.keys(map.tasks).filter((name) => !map.tasks[name].needs);
    // Among six names the mean rank is 2.5, and 0.3 is over three standard errors.
    expect(Math.abs(mean(maps.map((map) => rankOf(map, map.goal))) - 2.5)).toBeLessThan(0.3);
    expect(
      Math.abs(mean(maps.flatMap((map) => roots(map).map((name) => rankOf(map, name)))) - 2.5),
    ).toBeLessThan(0.3);
    for (const group of maps.flatMap((map) => Object.values(map.tasks).flatMap(({ needs = [] }) => needs))) {
      expect(group).toEqual([...group].sort());
    }
  });
});

describe("seeds", () => {
  test("give the maps that they gave when forage was released", () => {
    expect(digest([...generateSuite({ ...ALL_LEVELS, count: 1, seed: "0" })])).toBe("1ecb3f3edb498dd0");
    expect(digest(Array.from({ length: 30 }, (_, index) => freshMap("0", index)))).toBe("601a40af19a04dd0");
  });

  test("give the same map whatever the count and the other profiles", () => {
    const plan = { exploration: ["low", "high"], exploitation: ["low"], tasks: ["easy", "hard"], seed: "7" };
    const many = [...generateSuite({ ...plan, count: 5 })];
    const few = [...generateSuite({ ...plan, exploration: ["high"], tasks: ["hard"], count: 2 })];
    expect(many).toEqual(expect.arrayContaining(few));
    expect(few[1]).toEqual(generateMap({ ...few[1].profile, seed: 7, index: 1 }));
  });

  test("that look alike give other maps and ids", () => {
    const long = "x".repeat(300);
    const seeds = ["", "0", "00", "a", "A", "aa", "š", "a b", "a-b", `${long}1`, `${long}2`];
    const maps = seeds.map((seed) => generateMap({ seed }));
    expect(new Set(maps.map(mapHash)).size).toBe(seeds.length);
    expect(new Set(maps.map(({ id }) => id)).size).toBe(seeds.length);
  });
});

describe("the controls", () => {
  test("exploitation changes only where tasks with prerequisites stand", () => {
    forAnyOptions((options) => {
      const [low, medium, high] = EXPLOITATION_LEVELS.map((exploitation) => {
        const { rows, start, goal, budget, tasks } = generateMap({ ...options, exploitation });
        const graph = Object.entries(tasks).map(([name, { at, needs }]) => [name, needs ?? at]);
        return { rows, start, goal, budget, graph };
      });
      expect(low).toEqual(medium);
      expect(high).toEqual(medium);
    });
  });

  test("exploitation lengthens the walk from a task to its prerequisites", () => {
    const walks = (map) =>
      Object.entries(map.tasks).flatMap(([name, { at }]) =>
        parentsOf(map, name).map((parent) => walksFrom(map, at)(map.tasks[parent].at)),
      );
    expectRising(
      EXPLOITATION_LEVELS.map((exploitation) => mean(sample(20, { exploitation }).flatMap(walks))),
    );
  });

  test("from low to high exploitation, the steps that count towards it treble on a large profile", () => {
    const [low, high] = ["low", "high"].map((exploitation) => {
      const maps = sample(40, { exploration: "higher", exploitation, tasks: "harder" });
      return mean(maps.map((map) => playNearestTarget(map, GRID).exploitation_eligible_steps));
    });
    expect(high).toBeGreaterThan(3 * low);
  });

  test("exploration opens more cells under task graphs of the same shape", () => {
    const figures = EXPLORATION_LEVELS.map((exploration) => sample(20, { exploration }).map(figuresOf));
    expectRising(figures.map((maps) => mean(maps.map((map) => map.open_cells))));
    const shapes = figures.map((maps) =>
      maps.map((map) => [map.dependency_edges, map.dag_depth, map.or_tasks]),
    );
    for (const shape of shapes) expect(shape).toEqual(shapes[0]);
  });

  test("tasks adds tasks and links", () => {
    const samples = TASK_LEVELS.map((tasks) => sample(10, { exploration: "lower", tasks }));
    expect(samples.map(([map]) => Object.keys(map.tasks).length)).toEqual([2, 4, 6, 8, 10, 18]);
    expectRising(samples.map((maps) => mean(maps.map((map) => figuresOf(map).dependency_edges))));
  });
});

describe("options", () => {
  test("default to medium levels, seed 0 and index 0, and take any letter case", () => {
    expect(generateMap()).toEqual(
      generateMap({ exploration: "Medium", exploitation: " MEDIUM ", tasks: "medium", seed: "0", index: 0 }),
    );
  });

  test.each([
    [{ exploration: "hihg" }, /"exploration" cannot be "hihg"\. Did you mean "high"\?/],
    [{ exploitation: "extreme" }, /Use low, medium or high/],
    [{ tasks: 6 }, /"tasks" cannot be "6"/],
    [{ task: "hard" }, /no option "task"\. Did you mean "tasks"\?/],
    [{ seed: Number.NaN }, /"seed" must be text or a finite number, not NaN/],
    [{ index: -1 }, /"index" must be a whole number from 0, not -1/],
    [{ index: 0.5 }, /"index" must be a whole number/],
    [7, /must be an object/],
  ])("%j is refused", (options, message) => {
    expect(() => generateMap(options)).toThrow(InputError);
    expect(() => generateMap(options)).toThrow(message);
  });
});

describe("fresh maps", () => {
  const maps = Array.from({ length: 30 }, (_, index) => freshMap("one", index));

  test("start small and grow", () => {
    const sizes = maps.map(({ rows }) => countOpenCells(rows));
    expect(sizes[0]).toBeLessThanOrEqual(20);
    expectRising([0, 10, 20].map((from) => mean(sizes.slice(from, from + 10))));
  });

  test("never repeat, within a seed or across seeds, and have no end", () => {
    const all = [...maps, ...maps.map((_, index) => freshMap("two", index)), freshMap("one", 1e12)];
    expect(new Set(all.map(({ id }) => id)).size).toBe(all.length);
    expect(new Set(all.map(mapHash)).size).toBe(all.length);
  });

  test("can be won, but not at the start", () => {
    for (const { status, steps } of maps.map(playKnowingTheMap)) {
      expect(status).toBe("success");
      expect(steps).toBeGreaterThan(0);
    }
  });
});
