import { describe, expect, test } from "vitest";
import { serve } from "../support/client.js";
import { logsIn, recordsOf } from "../support/files.js";
import { CORRIDOR, ONE_STEP, RETURN_TRIP, RETURN_TRIP_SOLUTION } from "../support/maps.js";

describe("request_next_batch", () => {
  test("tops up to count, repeats itself, passes over a map won at its start, and says when it is done", async () => {
    const wonAtStart = { ...ONE_STEP, start: [1, 0] };
    const { next, call, rows } = await serve({
      maps: [ONE_STEP, wonAtStart, RETURN_TRIP, CORRIDOR],
      args: ["--session", "s"],
    });

    const first = await next();
    expect(first).toEqual({
      session: "s",
      rules: expect.stringContaining("up is y+1"),
      episodes: [
        { episode: "s.1", goal: "G", step: 0, position: [0, 0], legal_moves: ["right"], status: "open" },
      ],
      remaining: 3,
    });
    expect(await next()).toEqual(first);
    expect((await next({ count: 2 })).episodes.map(({ episode }) => episode)).toEqual(["s.1", "s.3"]);
    await call("move", { direction: "right", episode: "s.1" });
    expect(await next({ give_up: true })).toMatchObject({ episodes: [{ episode: "s.4" }], remaining: 0 });
    expect(await next({ give_up: true })).toMatchObject({
      episodes: [],
      rules: expect.stringContaining("forage evaluate"),
    });

    expect((await rows()).map((row) => row.terminated_reason)).toEqual([
      "goal_activated",
      "goal_activated_at_start",
      "gave_up",
      "gave_up",
    ]);
  });

  test("shows again what is on the agent's cell", async () => {
    const { next, walk } = await serve({ maps: [RETURN_TRIP] });
    await next();
    await walk("up", "right");
    expect((await next()).episodes[0]).toMatchObject({
      step: 2,
      discovered: [{ name: "G", needs: [["A"]] }],
    });
  });
});

describe("move", () => {
  test("walking away from a goal that is ready is an exploitation error", async () => {
    const { next, walk, rows } = await serve({ maps: [RETURN_TRIP] });
    await next();
    await walk("up", "right", "right", "right", "left", "right");
    const [row] = await rows();
    expect(row).toMatchObject({
      agent: "test-client",
      exploitation_errors: 1,
      exploration_errors: 0,
      terminated_reason: "incomplete",
    });
    expect(row.verdicts.at(-1)).toMatchObject({ error: true, acceptable: ["left"] });
  });

  test("a call that cannot be understood is logged, and costs no step", async () => {
    const { next, call, refusal, logDir } = await serve({
      maps: [ONE_STEP, CORRIDOR],
      args: ["--session", "s"],
    });
    expect(await refusal("move", { direction: "up" })).toMatch(/request_next_batch/);
    await next({ count: 2 });
    expect(await refusal("move", { direction: "up" })).toMatch(/"s.1" or "s.2"/);
    await call("move", { direction: "right", episode: "s.1" });
    expect(await refusal("move", { direction: "up", episode: "s.1" })).toMatch(/has ended/);
    expect(await refusal("move", {})).toMatch(/"direction"/);
    expect(await refusal("move", { directon: "up" })).toMatch(/Did you mean "direction"/);
    for (const episode of ["s.3", "other.1", "../s.2", "s"]) {
      expect(await refusal("move", { direction: "up", episode })).toMatch(/no episode/);
    }
    expect(await refusal("request_next_batch", { session: "new" })).toMatch(/no session/);
    expect(await refusal("request_next_batch", { count: 17 })).toMatch(/1 to 16/);
    expect(await refusal("mvoe", {})).toMatch(/Did you mean "move"/);

    expect(await call("move", { direction: "right" })).toMatchObject({ step: 1 });
    expect(logsIn(logDir)).toHaveLength(1);
    expect(recordsOf(logsIn(logDir)[0]).filter((record) => record.refused)).toHaveLength(12);
  });
});

test("submit_action_batch stops at an invalid action, a discovery and the end, and refuses a long list whole", async () => {
  const { next, call, refusal } = await serve({ maps: [RETURN_TRIP], args: ["--max-batch", "4"] });
  const batch = async (...actions) => {
    const { observations, ...rest } = await call("submit_action_batch", { actions });
    return { steps: observations.map(({ step }) => step), ...rest };
  };
  await next();
  expect(await refusal("submit_action_batch", { actions: RETURN_TRIP_SOLUTION })).toMatch(/limit of 4/);
  expect(await batch("left", "up")).toEqual({ steps: [1], skipped: 1, stopped: "invalid" });
  expect(await batch("up", "right", "right")).toEqual({ steps: [2, 3], skipped: 1, stopped: "discovered" });
  expect(await batch("right", "right")).toEqual({ steps: [4, 5], skipped: 0 });
  expect(await batch("left", "left", "left", "left")).toEqual({
    steps: [6, 7],
    skipped: 2,
    stopped: "ended",
  });
});

test("probe_batch recalls for free, and a bad query fails alone", async () => {
  const { next, walk, call, refusal } = await serve({ maps: [RETURN_TRIP] });
  await next();
  await walk("up", "right");
  const ask = async (...queries) => (await call("probe_batch", { queries })).answers;

  const [summary, map, bad, ...cells] = await ask(
    "Summary",
    "map",
    "route to G",
    "cell 1,1",
    "cell [2, 1]",
    "cell 1,0",
  );
  const task = { name: "G", at: [1, 1], needs: [["A"]], unlocks: [], state: "waiting" };
  expect(summary).toEqual({
    goal: "G",
    position: [1, 1],
    visited: [
      [0, 0],
      [0, 1],
      [1, 1],
    ],
    frontier: [[2, 1]],
    walls: [
      [-1, 0],
      [-1, 1],
      [0, -1],
      [0, 2],
      [1, 0],
      [1, 2],
    ],
    tasks: [task],
    activated: [],
    ready: [],
  });
  expect(map.split("\n").slice(0, 5)).toEqual([
    "y/x  -1  0  1  2",
    "  2      #  #",
    "  1   #  .  @  ?",
    "  0   #  .  #",
    " -1      #",
  ]);
  expect(bad.error).toMatch(/not a query/);
  expect(cells).toEqual([{ state: "visited", tasks: ["G"] }, { state: "frontier" }, { state: "wall" }]);
  expect(await ask("task g")).toEqual([task]);
  const unseen = await ask("task A", "task Z", "cell 3,1", "cell 3,0", "cell 900,900", "cell 0,1025");
  expect(unseen).toEqual(Array(6).fill({ state: "unknown" }));
  expect(await refusal("probe_batch", { queries: Array(33).fill("map") })).toMatch(/limit of 32/);
  expect((await walk("right")).step).toBe(3);
});

test("calculator does arithmetic, and nothing else", async () => {
  const { call, refusal } = await serve();
  const sums = {
    "-2^2": -4,
    "(-2)^2": 4,
    "-2**2": -4,
    "--2^2": 4,
    "-(2)^2": -4,
    "2^3^2": 512,
    "(2^3)^2": 64,
    "2**3^2": 512,
    "2^3**2": 512,
    "2^-1": 0.5,
    "2^-1^2": 0.5,
    "-2^2^3": -256,
    "3*-2^2": -12,
    "2*3^2": 18,
    "1 - 2 - 3 + 7 % 4 / 2": -2.5,
    "abs(-3) + min(4, 2, 9) * max(1) - floor(1.5) + ceil(.2) + round(2.6) + sqrt(1e2)": 18,
    [`${"(".repeat(499)}7${")".repeat(499)}`]: 7,
    [`${"-".repeat(998)}7`]: 7,
  };
  for (const [expression, value] of Object.entries(sums))
    expect(await call("calculator", { expression }), expression).toEqual({ value });
  const refused = [
    "1/0",
    "sqrt(-1)",
    "1/(1/0)",
    "9^9^9",
    "process.exit()",
    "constructor(1)",
    "1,2",
    "(1,2)",
    "1 2",
    "max(1 2)",
    "2(3)",
    "()",
    "abs(1,2)",
    "min()",
    "true",
    "'1'",
    "1<2",
    "(1",
    "x",
  ];
  for (const expression of refused) await refusal("calculator", { expression });
  expect(await refusal("calculator", { expression: "1".repeat(1001) })).toMatch(/limit is 1000/);
});
