import { expect, test } from "vitest";
import { evaluateJson, forage } from "../support/cli.js";
import { logsIn, suiteFile } from "../support/files.js";
import { corridors, eventfulRun, LOSE, runLogs, trajectories } from "./results.js";

test("a group counts faults apart, and says how its episodes ended and what they cost", async () => {
  const { groups } = await evaluateJson(eventfulRun().logs);
  expect(groups).toMatchObject([
    {
      episodes: 7,
      success: 3 / 7,
      budget_used: expect.closeTo((0.3 + 0.2 + 0.2 + 4) / 7, 12),
      exploration_error_rate: 11 / 21,
      exploitation_error_rate: null,
      intervals: { exploitation_error_rate: null },
      ended_early: 2,
      planned: 8,
      never_started: 1,
      faults: 1,
      restarts: 1,
      tainted: 1,
      failures: { budget_exhausted: 1, context_overflow: 1, gave_up: 1, tainted: 1 },
      success_without_limits: 3 / 6,
      tokens_per_episode: 1050,
      input_tokens: 3000,
      cached_tokens: 1200,
      output_tokens: 150,
      wall_seconds: 4.5,
    },
  ]);
});

test("the order of the files changes no digit of a group", async () => {
  const files = logsIn(eventfulRun().logs);
  const [forward, backward] = await Promise.all([
    evaluateJson(...files),
    evaluateJson(...files.toReversed()),
  ]);
  expect(backward.groups).toEqual(forward.groups);
});

test("conditions are never pooled, and a group of faults alone has no figures and comes last", async () => {
  const logs = runLogs(suiteFile(...corridors(1)), [
    { actions: "R", flags: { memory: "none" }, end: { reason: "server_error", fault: true } },
    { actions: LOSE },
    { actions: "RR", flags: { memory: "summary" } },
  ]);
  const { groups } = await evaluateJson(logs);
  expect(
    groups.map(({ condition, success, intervals }) => [condition.memory, success, intervals.success]),
  ).toEqual([
    ["summary", 1, [expect.closeTo(0.2065, 4), 1]],
    ["probe", 0, [0, expect.closeTo(0.7935, 4)]],
    ["none", null, null],
  ]);
});

test("--by splits groups from the easiest level up, and macro weighs each profile alike", async () => {
  const input = trajectories({ bot: ["RR", LOSE, "RR"] });
  const [whole, split] = await Promise.all([
    evaluateJson(...input),
    evaluateJson(...input, "--by", "Exploration"),
  ]);
  expect(whole.groups).toMatchObject([{ success: 2 / 3, macro: { success: 1 / 2, steps: 6 } }]);
  expect(split.groups).toMatchObject([
    { profile: { exploration: "low" }, episodes: 1, success: 0 },
    { profile: { exploration: "high" }, episodes: 2, success: 1 },
  ]);
  const { code, stderr } = await forage(["evaluate", ...input, "--by", "task"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('Did you mean "tasks"?')]);
});
