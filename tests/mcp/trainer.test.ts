import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { generateMap, readSuite, scoreLogs, scoreTrajectory, startEpisode } from "../../src/index.js";
import { readLog } from "../../src/log/reader.js";
import { historyToServe } from "../../src/log/rolling-history.js";
import { Fingerprints } from "../../src/session/fingerprints.js";
import { anyActions, anyMap, seeded } from "../support/arbitraries.js";
import { evaluateJson, forage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { logsIn, recordsOf, scratchDir, suiteFile } from "../support/files.js";
import { CLIENT_KINDS, connectHttp, serveHttp } from "../support/http.js";
import { withServer } from "../support/in-process.js";
import { CORRIDOR, ONE_STEP, RETURN_TRIP, RETURN_TRIP_SOLUTION } from "../support/maps.js";

const NEXT = "request_next_batch";
const bodyOf = (result) => JSON.parse(result.content[0].text);
const open = (server, map, args = {}, meta = {}) => server.raw(NEXT, args, { "forage/map": map, ...meta });
const trainer = ({ args = [], ...options } = {}) => serve({ ...options, args: ["--trainer", ...args] });
const forageKeys = (result) => Object.keys(result._meta ?? {}).filter((key) => key.startsWith("forage/"));

test("the harness picks a map, and hears each step's verdict and reward, and the score", async () => {
  const server = await trainer({ maps: [ONE_STEP, { ...RETURN_TRIP, budget: 20 }] });
  const opened = await open(server, "map-2");
  const [{ episode }] = bodyOf(opened).episodes;
  expect(opened._meta["forage/opened"]).toEqual([{ episode, map_id: "map-2", budget: 20 }]);

  const bumped = await server.raw("move", { direction: "right" });
  expect(bumped._meta["forage/steps"]).toMatchObject([{ step: 1, rule: "invalid", reward: -0.05 }]);
  expect(forageKeys(bumped)).toEqual(["forage/steps"]);
  await server.walk(...RETURN_TRIP_SOLUTION.slice(0, 4));
  const { _meta } = await server.raw("submit_action_batch", { actions: ["left", "left"] });
  expect(_meta["forage/steps"].map(({ reward }) => reward)).toEqual([0, 1]);
  expect(_meta["forage/score"]).toMatchObject({ success: true, steps: 7, union_errors: 1, return: 0.95 });
  expect(await server.rows()).toMatchObject([{ id: episode, success: true, condition: { trainer: true } }]);
});

test("a picked map takes no turn in the suite's order, before or after a restart", async () => {
  const options = { maps: [ONE_STEP, RETURN_TRIP], args: ["--session", "s"], logDir: scratchDir() };
  const first = await trainer(options);
  await first.next();
  await open(first, { tasks: "easy", seed: 7 }, { give_up: true });
  const last = await open(first, "map-1", { give_up: true });
  expect(bodyOf(last)).toMatchObject({ remaining: 1, episodes: [{ episode: "s.3" }] });
  await first.client.close();

  const second = await trainer(options);
  expect((await second.raw("move", { direction: "right" }))._meta["forage/score"].return).toBe(1);
  expect(await second.next()).toMatchObject({ remaining: 0, episodes: [{ episode: "s.4" }] });
  const generated = generateMap({ tasks: "easy", seed: 7 }).id;
  expect((await second.rows()).map((row) => row.map_id)).toEqual(["map-1", generated, "map-1", "map-2"]);
});

test("a map opens beside those in play, `count` asks for copies, and giving up scores each", async () => {
  const server = await trainer({ maps: [CORRIDOR], args: ["--session", "s"] });
  await open(server, "map-1");
  expect(bodyOf(await open(server, "map-1")).episodes).toHaveLength(2);
  expect(bodyOf(await open(server, "map-1", { count: 4 })).episodes).toHaveLength(4);
  const ended = await server.raw(NEXT, {}, { "forage/end": "gave_up" });
  expect(bodyOf(ended).episodes).toEqual([]);
  expect(ended._meta["forage/score"]).toMatchObject({ terminated_reason: "gave_up", return: -1 });
  expect(Object.keys(ended._meta["forage/scores"])).toEqual(["s.1", "s.2", "s.3", "s.4"]);
});

test("a map that is won at its start is scored at once", async () => {
  const server = await trainer({ maps: [{ ...ONE_STEP, tasks: { G: { at: [0, 0] } } }] });
  const result = await open(server, "map-1");
  expect(bodyOf(result).episodes).toEqual([]);
  expect(result._meta["forage/score"]).toMatchObject({ success: true, steps: 0, return: 1 });
});

test("the harness can end an episode as a failure, or set it apart as a fault", async () => {
  const server = await trainer({ maps: [CORRIDOR] });
  await open(server, "map-1");
  const failed = await open(server, "map-1", {}, { "forage/end": "timeout" });
  expect(failed._meta["forage/score"]).toMatchObject({ success: false, return: -1 });
  expect(forageKeys(await server.raw(NEXT, {}, { "forage/end": "interrupted" }))).toEqual([]);
  expect(await server.rows()).toMatchObject([{ failure: "timeout" }, { fault: "interrupted" }]);
});

test("an episode that is set apart is over: no later call, or restart, charges it to the agent", async () => {
  const options = { maps: [CORRIDOR], args: ["--session", "s", "--feedback", "end"], logDir: scratchDir() };
  const first = await trainer(options);
  await open(first, "map-1");
  for (let fault = 0; fault < 8; fault++) {
    const next = await open(first, "map-1", {}, { "forage/end": "rate_limit" });
    expect(bodyOf(next)).toMatchObject({
      episodes: [{ episode: `s.${fault + 2}` }],
      totals: { episodes: 0 },
    });
    expect(forageKeys(next)).toEqual(["forage/opened"]);
  }
  await first.raw(NEXT, {}, { "forage/end": "rate_limit" });
  await first.client.close();

  const second = await trainer(options);
  expect(await second.refusal("move", { direction: "right", episode: "s.9" })).toMatch(/has ended/);
  expect(forageKeys(await open(second, "map-1", { give_up: true }))).toEqual(["forage/opened"]);
  expect((await second.rows()).map(({ fault }) => fault)).toEqual([
    ...Array(9).fill("rate_limit"),
    undefined,
  ]);
});

test.each([
  [{ "forage/map": "nowhere" }, /no map "nowhere"/],
  [{ "forage/map": { task: "easy" } }, /Did you mean "tasks"/],
  [{ "forage/map": { tasks: { toString: 1 } } }, /options such as/],
  [{ "forage/map": ["map-1"] }, /options such as/],
  [{ "forage/end": "bored" }, /"forage\/end".*gave_up/],
  [{ "forage/session": "../up" }, /cannot be a session's name/],
])("%j is refused, and gives nothing up", async (meta, message) => {
  await withServer([CORRIDOR], { trainer: true }, async (server) => {
    await server.next();
    expect(await server.raw(NEXT, { give_up: true }, meta)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(message) }],
    });
    expect(await server.walk("right")).toMatchObject({ step: 1, status: "open" });
  });
});

test("one connection plays many sessions, and a call reaches only the one that the harness names", async () => {
  const server = await trainer({ maps: [CORRIDOR] });
  for (const name of ["a", "b"]) await open(server, "map-1", {}, { "forage/session": name });
  const move = (name, args) =>
    server.raw("move", { direction: "right", ...args }, { "forage/session": name });
  await move("a");
  expect((await move("a", { episode: "b.1" })).isError).toBe(true);
  expect((await server.rows()).map(({ id, steps }) => [id, steps])).toEqual([
    ["a.1", 1],
    ["b.1", 0],
  ]);
});

test("a repeated key gives the same picture and _meta, long after its episode and after a restart", async () => {
  const options = { args: ["--session", "s", "--world", "voxel"], logDir: scratchDir() };
  const calls = (server) => [
    () => open(server, { seed: 1 }, {}, { "forage/call": "open" }),
    () => server.raw("move", { direction: "turn_left" }, { "forage/call": "turn" }),
    () => open(server, { seed: 2 }, { give_up: true }, { "forage/call": "quit" }),
  ];
  const answers = async (server) => {
    const results = [];
    for (const call of calls(server)) results.push(await call());
    return results;
  };
  const first = await trainer(options);
  const original = await answers(first);
  expect(original.map(forageKeys)).toEqual([
    ["forage/opened"],
    ["forage/steps"],
    ["forage/opened", "forage/score"],
  ]);
  for (let seed = 3; seed < 12; seed++) await open(first, { seed }, { give_up: true });
  expect(await answers(first)).toEqual(original);
  await first.client.close();
  const second = await trainer(options);
  expect(await answers(second)).toEqual(original);
  expect(await second.rows()).toHaveLength(11);
});

test("a long session keeps a few episodes in memory, and its totals cover them all", async () => {
  await withServer([ONE_STEP], { trainer: true, feedback: "end" }, async (server) => {
    for (let episode = 0; episode < 40; episode++) {
      await open(server, "map-1");
      await server.walk("up", "right");
    }
    expect((await server.next()).totals).toMatchObject({
      episodes: 40,
      successes: 40,
      exploration_errors: 40,
    });
    expect(await server.refusal("move", { direction: "up", episode: "s.1" })).toMatch(/"s.1" has ended/);
    const { history } = readLog(join(server.logDir, "s.jsonl"), undefined, historyToServe);
    expect(history.handedOut).toBe(41);
    expect(history.episodes.length).toBeLessThan(8);
  });
});

test("fingerprints hold every key in a few bytes, and claim no other", () => {
  const held = new Fingerprints();
  const keys = Array.from({ length: 20_000 }, (_, index) => `step-${index}`);
  for (const key of keys) held.add(key);
  expect(keys.every((key) => held.mayHave(key))).toBe(true);
  expect(keys.some((key) => held.mayHave(`${key}.`))).toBe(false);
  expect(held.bytes / keys.length).toBeLessThan(11);
});

test.each(CLIENT_KINDS)("over HTTP, a %s client gets the description and the rewards", async (kind) => {
  const { url } = await serveHttp({ args: ["--trainer", "--suite", suiteFile(ONE_STEP)] });
  const player = await connectHttp(url, { kind });
  const { _meta } = await player.client.request(
    { method: "tools/list" },
    ...(kind === "older" ? [(await import("@modelcontextprotocol/sdk/types.js")).ListToolsResultSchema] : []),
  );
  expect(_meta["forage/trainer"]).toMatchObject({ world: "grid", picture: null, maps: ["map-1"] });
  const [{ episode }] = bodyOf(await open(player, "map-1")).episodes;
  expect((await player.raw("move", { direction: "right", episode }))._meta).toMatchObject({
    "forage/steps": [{ reward: 1 }],
    "forage/score": { return: 1 },
  });
});

test("a training run plans nothing and may repeat maps, but a test on a trained map is marked", async () => {
  const options = { maps: [ONE_STEP, RETURN_TRIP], logDir: scratchDir() };
  const server = await trainer(options);
  for (const name of ["a", "b"]) await open(server, "map-1", {}, { "forage/session": name });
  await (await serve(options)).next({ count: 2 });
  const { groups } = await evaluateJson(options.logDir);
  expect(groups.find(({ condition }) => condition.trainer)).toMatchObject({
    episodes: 2,
    planned: null,
    never_started: null,
    seen_before: 0,
  });
  expect(groups.find(({ condition }) => !("trainer" in condition))).toMatchObject({ seen_before: 1 });
});

test("--exclude keeps a suite's maps from a trainer, whether picked or fresh", async () => {
  const picked = { exploration: "lower", tasks: "easier", seed: "standard" };
  const fresh = generateMap({ exploration: "lower", tasks: "easy", seed: "fresh-1" });
  const args = ["--suite", "fresh", "--seed", "1", "--exclude", "standard", "--exclude", suiteFile(fresh)];
  const server = await trainer({ args });
  await server.next();
  await open(server, picked);
  const played = recordsOf(logsIn(server.logDir)[0]).flatMap(({ map }) => map?.id ?? []);
  expect(generateMap(picked).id).toBe((await readSuite("standard"))[0].id);
  expect(played).toEqual(["lower-medium-easy-fresh-1.redraw1-0", "lower-medium-easier-standard.redraw1-0"]);
});

test.each([
  [["--exclude", "standard"], /Add --trainer/],
  [["--trainer", "--view"], /Leave one out/],
])("serve refuses %j", async (args, message) => {
  expect(await forage(["serve", ...args])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

/** Each call's result, for an episode that is given up if the actions do not end it. */
async function resultsOf(server, actions) {
  const results = [await open(server, "map-1")];
  let status = bodyOf(results[0]).episodes[0]?.status;
  for (const direction of actions) {
    if (status !== "open") break;
    results.push(await server.raw("move", { direction }));
    status = bodyOf(results.at(-1)).status;
  }
  if (status === "open") results.push(await server.raw(NEXT, { give_up: true }, { "forage/end": "gave_up" }));
  return results;
}

const anyWorld = fc.constantFrom("grid", "voxel");
const inWorld = (world, actions) =>
  world === "grid"
    ? actions
    : actions
        .slice(0, 12)
        .map(
          (word) =>
            ({ up: "forward", down: "forward", left: "turn_left", right: "turn_right" })[word] ?? word,
        );

test("the rewards are the evaluator's verdicts, and the library's", async () => {
  const property = fc.asyncProperty(anyMap, anyActions, anyWorld, (map, words, world) =>
    withServer([map], { trainer: true, world }, async (server) => {
      const actions = inWorld(world, words);
      const results = await resultsOf(server, actions);
      const steps = results.flatMap(({ _meta }) => _meta["forage/steps"] ?? []);
      const { return: total, ...score } = results.at(-1)._meta["forage/score"];
      const [row] = (await scoreLogs(server.logDir, { steps: true })).episodes;
      expect(row).toMatchObject(score);
      expect(steps.map(({ reward: _, ...verdict }) => verdict)).toEqual(row.verdicts);

      const budget = row.action_budget;
      const rewards = row.verdicts.map(
        ({ step, error }) => (step === row.goal_activation_step ? 1 : 0) - (error ? 1 / budget : 0),
      );
      expect(steps.map(({ reward }) => reward)).toEqual(rewards);
      const live = startEpisode(map, { world });
      expect(actions.slice(0, steps.length).map((action) => live.step(action).reward)).toEqual(rewards);
      const charge = row.terminated_reason === "gave_up" ? live.giveUp() : 0;
      expect(charge).toBeCloseTo(row.success ? 0 : (row.steps - budget) / budget, 12);
      if (steps.length > 0) expect(total).toBeCloseTo(rewards.reduce((sum, one) => sum + one) + charge, 12);
    }),
  );
  await fc.assert(property, seeded(40));
});

test("a trainer's content is that of a plain server, which sends no _meta", async () => {
  const anyFlags = fc.record({
    world: anyWorld,
    feedback: fc.constantFrom("none", "end", "step"),
    memory: fc.constantFrom("probe", "summary"),
  });
  const property = fc.asyncProperty(anyMap, anyActions, anyFlags, async (map, words, flags) => {
    const play = (more) =>
      withServer([map], { ...flags, ...more }, async (server) => ({
        results: await resultsOf(server, inWorld(flags.world, words)),
        listing: await server.client.request({ method: "tools/list" }),
      }));
    const [trained, plain] = [await play({ trainer: true }), await play({})];
    // A picked map is not counted off the suite.
    const shown = ({ _meta, ...rest }) => JSON.stringify(rest).replace(/remaining\\":\d/, "");
    expect(trained.results.map(shown)).toEqual(plain.results.map(shown));
    expect(shown(trained.listing)).toEqual(shown(plain.listing));
    expect(trained.results.every((result) => forageKeys(result).length > 0)).toBe(true);
    expect([...plain.results, plain.listing].flatMap(forageKeys)).toEqual([]);
  });
  await fc.assert(property, seeded(25));
});

test("any win returns more than any loss, and giving up never more than playing on", async () => {
  const returns = { wins: [], losses: [] };
  const property = fc.asyncProperty(
    anyMap,
    anyActions,
    fc.integer({ min: 1, max: 60 }),
    fc.nat(),
    (map, words, budget, cut) =>
      withServer([{ ...map, budget }], { trainer: true }, async (server) => {
        const returnOf = async (actions) => {
          const score = (await resultsOf(server, actions)).at(-1)._meta["forage/score"];
          expect(score.success).toBe(scoreTrajectory(map, actions, { budget }).success);
          returns[score.success ? "wins" : "losses"].push(score.return);
          return score.return;
        };
        expect(await returnOf(words.slice(0, cut % words.length))).toBeLessThanOrEqual(await returnOf(words));
      }),
  );
  // The worst win there is, and the best loss.
  const examples = [
    [ONE_STEP, [...Array(59).fill("up"), "right"], 60, 0],
    [CORRIDOR, ["right", "right"], 2, 1],
  ];
  await fc.assert(property, { ...seeded(80), examples });
  expect(Math.min(returns.wins.length, returns.losses.length)).toBeGreaterThan(20);
  expect(Math.min(...returns.wins)).toBeGreaterThan(Math.max(...returns.losses));
});
