import { expect, test } from "vitest";
import { readSuite } from "../../src/index.js";
import { evaluateJson, forage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { everythingIn, scratchDir } from "../support/files.js";
import { withServer } from "../support/in-process.js";
import { CORRIDOR, ONE_STEP, RETURN_TRIP, RETURN_TRIP_SOLUTION } from "../support/maps.js";

const toolNames = async (client) => (await client.listTools()).tools.map(({ name }) => name);

test("any two strategies' rules differ in one sentence", async () => {
  const sentences = [];
  for (const strategy of ["base", "exploration", "exploitation", "balance"]) {
    sentences.push(
      (await withServer([ONE_STEP], { strategy }, ({ next }) => next())).rules.split(/(?<=\.) /),
    );
  }
  for (const [index, one] of sentences.entries()) {
    for (const other of sentences.slice(index + 1)) {
      expect(other).toHaveLength(one.length);
      expect(one.filter((sentence, at) => sentence !== other[at])).toHaveLength(1);
    }
  }
});

test("--memory none takes the probe away, and summary puts it in every reply", async () => {
  await withServer([CORRIDOR], { memory: "none" }, async ({ client, next, refusal }) => {
    expect(await toolNames(client)).not.toContain("probe_batch");
    expect((await next()).rules).not.toContain("probe_batch");
    await refusal("probe_batch", { queries: ["map"] });
  });
  await withServer([CORRIDOR], { memory: "summary" }, async ({ next, call, walk }) => {
    expect((await next()).episodes[0].memory.position).toEqual([0, 0]);
    expect((await walk("right")).memory.position).toEqual([1, 0]);
    const { memory } = await call("submit_action_batch", { actions: ["right"] });
    expect(await call("probe_batch", { queries: ["summary"] })).toEqual({ answers: [memory], memory });
  });
});

test("--preset paper leaves two tools, and lists all tasks in each observation", async () => {
  await withServer([RETURN_TRIP], { preset: "Paper" }, async ({ client, next, walk, refusal }) => {
    expect(await toolNames(client)).toEqual(["request_next_batch", "move"]);
    expect((await next()).episodes[0]).toMatchObject({ all_discovered: [], all_activated: [] });
    await refusal("submit_action_batch", { actions: ["up"] });
    expect(await walk(...RETURN_TRIP_SOLUTION.slice(0, 5))).toMatchObject({
      all_discovered: ["A", "G"],
      all_activated: ["A"],
    });
  });
});

test("--names symbolic never shows a given name", async () => {
  const map = {
    ...ONE_STEP,
    goal: "serve soup",
    tasks: { "boil water": { at: [0, 0] }, "serve soup": { at: [1, 0], needs: [["boil water"]] } },
  };
  await withServer(
    [map],
    { names: "symbolic", memory: "summary", feedback: "step" },
    async ({ next, walk }) => {
      const replies = [await next(), await walk("right")];
      expect(replies[1].activated).toEqual([replies[0].episodes[0].goal]);
      expect(JSON.stringify(replies)).not.toMatch(/soup|water/);
    },
  );
});

test("--budget-factor gives floor(F × open cells), exactly", async () => {
  const map = { ...ONE_STEP, rows: Array(10).fill(".".repeat(10)) };
  const { next, rows } = await serve({ maps: [map], args: ["--budget-factor", "1.15"] });
  await next();
  expect(await rows()).toMatchObject([{ action_budget: 115, condition: { budget_factor: 1.15 } }]);
});

test("--feedback end tells the score only at the end, and step also judges each move", async () => {
  await withServer([ONE_STEP], { feedback: "end" }, async ({ next, walk }) => {
    await next();
    expect(Object.keys(await walk("left"))).toEqual(["step", "position", "legal_moves", "status", "invalid"]);
    expect((await next()).totals).toMatchObject({ episodes: 0, exploration_errors: 0 });
    const rates = {
      exploration_errors: 1,
      exploration_eligible_steps: 2,
      exploration_error_rate: 0.5,
      exploitation_error_rate: null,
    };
    expect((await walk("right")).score).toMatchObject(rates);
    expect((await next()).totals).toMatchObject({ episodes: 1, successes: 1, ...rates });
  });
  await withServer([ONE_STEP], { feedback: "step" }, async ({ next, walk }) => {
    await next();
    expect((await walk("left")).verdict).toEqual({
      step: 1,
      state: "explore_only",
      error: true,
      reason: "Walked into a wall.",
      acceptable: ["right"],
    });
  });
});

test("no reply shows a shipped map's canary, id or budget", async () => {
  const [{ canary, id }] = await readSuite("quick");
  const { next, call } = await serve({ args: ["--memory", "summary", "--feedback", "step"] });
  const shown = JSON.stringify([
    await next(),
    await call("probe_batch", { queries: ["summary", "map"] }),
    await next({ give_up: true }),
  ]);
  for (const secret of [canary, id, '"budget', "action_budget"]) expect(shown).not.toContain(secret);
});

test("--limit spreads over the profiles and their levels, and is no condition", async () => {
  const logDir = scratchDir();
  const limited = await serve({ logDir, args: ["--suite", "Standard", "--limit", "5"] });
  expect(await limited.next({ count: 16 })).toMatchObject({ remaining: 0 });
  const rows = await limited.rows();
  for (const demand of ["exploration", "tasks"])
    expect(new Set(rows.map(({ profile }) => profile[demand])).size).toBe(5);

  await (await serve({ logDir, args: ["--suite", "standard", "--map", rows[2].map_id] })).next();
  const { groups, episodes } = await evaluateJson(logDir);
  expect(groups).toMatchObject([{ episodes: 6, seen_before: 1 }]);
  expect(episodes.filter((row) => row.seen_before)).toMatchObject([{ map_id: rows[2].map_id }]);
});

test("fresh maps have no end, follow --seed, and otherwise differ for each session", async () => {
  const hashes = [];
  for (const seed of [["--seed", "7"], ["--seed", "7"], [], []]) {
    const { next, rows } = await serve({ args: ["--suite", "fresh", ...seed] });
    expect((await next({ count: 3 })).remaining).toBeNull();
    hashes.push((await rows()).map((row) => row.map_hash).join());
  }
  expect(hashes[0]).toBe(hashes[1]);
  expect(new Set(hashes).size).toBe(3);
});

test.each([
  [["--strategy", "explration"], /--strategy.*Did you mean "exploration"/],
  [["--suite", "standrad"], /Did you mean "standard"/],
  [["--max-batch", "257"], /--max-batch.*1 to 256/],
  [["--budget-factor", "1,5"], /--budget-factor/],
  [["--map", "quick-1"], /Did you mean "quick-01"/],
  [["--session", "../up"], /session's name/],
  [["--memroy", "none"], /Did you mean --memory/],
])("serve %j is refused", async (args, message) => {
  const { code, stdout, stderr } = await forage(["serve", "--log-dir", scratchDir(), ...args]);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
});

test("--ask-why lists an optional reason on each tool that moves, logs it, and is a condition only when used", async () => {
  const sessions = [];
  for (const args of [["--ask-why"], []]) {
    const { client, next, call, rows, logDir } = await serve({ maps: [CORRIDOR], args });
    const { tools } = await client.listTools();
    await next();
    await call("move", { direction: "right", reason: "It is the only way." });
    expect(everythingIn(logDir)).toContain("It is the only way.");
    expect(tools.flatMap(({ inputSchema }) => inputSchema.required)).not.toContain("reason");
    const asking = tools.filter(({ inputSchema }) => inputSchema.properties.reason?.type === "string");
    sessions.push([asking.map(({ name }) => name), (await rows())[0].condition.ask_why]);
  }
  expect(sessions).toEqual([
    [["move", "submit_action_batch"], true],
    [[], undefined],
  ]);
});
