import { existsSync, linkSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluateJson, evaluateRows, forage, ROOT } from "../support/cli.js";
import { logsIn, scratchDir, suiteFile } from "../support/files.js";
import { corridors, eventfulRun, LOSE, runLogs, trajectories } from "./results.js";

const benchmarkMaps = corridors(3).map(({ budget: _, ...map }, index) => ({
  ...map,
  benchmark: { version: "v2", split: "test", episode_sha256: String(index).repeat(64) },
}));
const PAPER = { preset: "paper" };

async function exported(to, ...args) {
  const out = join(scratchDir(), "out.jsonl");
  return { out, ...(await forage(["export", ...args, "--to", to, "--out", out])) };
}

test("exported trajectories score to the same rows and groups, however their episodes ended", async () => {
  const { suite, logs } = eventfulRun();
  const { out } = await exported("trajectories", logs);
  expect(await evaluateJson(out, "--maps", suite)).toEqual(await evaluateJson(logs));

  const other = await forage([
    "evaluate",
    out,
    "--maps",
    suiteFile(...corridors(8).map((map) => ({ ...map, start: [1, 0] }))),
  ]);
  expect([other.code, other.stderr]).toEqual([2, expect.stringContaining("played on another map")]);
});

test("with --maps-out, so do fresh maps, both worlds, codes for names and clashing ids", async () => {
  const end = { reason: "timeout" };
  const logs = runLogs(suiteFile(...corridors(1)), [
    { actions: "RR", replicate: 2, flags: { budgetFactor: "0.5" } },
    { actions: "RFF", flags: { world: "voxel", names: "symbolic" } },
    { actions: "XRR", flags: { suite: suiteFile({ ...corridors(2)[1], id: "map-1" }) } },
    { actions: "UD", flags: { suite: "fresh" }, end },
  ]);
  const maps = join(scratchDir(), "maps.jsonl");
  const { out } = await exported("trajectories", logs, "--maps-out", maps);
  const withoutMap = (rows) => rows.map(({ map_id, map_hash, ...row }) => row);
  expect(withoutMap(await evaluateRows(out, "--maps", maps))).toEqual(withoutMap(await evaluateRows(logs)));
  expect((await exported("trajectories", logs)).stderr).toContain("--maps-out");
});

test("trajectories that an earlier forage exported still open", async () => {
  const fixture = (name) => join(ROOT, "tests", "fixtures", name);
  const rows = await evaluateRows(fixture("trajectory-1-exported.jsonl"), "--maps", fixture("map-1.jsonl"));
  expect(rows).toMatchObject([
    { success: false, tainted: true, attempt: 2, input_tokens: 120, condition: { strategy: "balance" } },
    { fault: "rate_limit", seen_before: true },
  ]);
});

test("--out never overwrites a log or an input, under any name", async () => {
  const { logs } = eventfulRun();
  const [moves, , suite] = trajectories({ bot: ["RR"] });
  const alias = join(scratchDir(), "alias.jsonl");
  linkSync(moves, alias);
  for (const [input, out] of [
    [[logs], logsIn(logs)[0]],
    [[moves, "--maps", suite], alias],
    [[moves, "--maps", suite], suite],
  ]) {
    const before = readFileSync(out);
    const { code, stderr } = await forage(["export", ...input, "--to", "trajectories", "--out", out]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("would overwrite")]);
    expect(readFileSync(out)).toEqual(before);
  }
});

test("a submission has every field of the leaderboard's format, and a result for each map and budget", async () => {
  const half = { ...PAPER, budgetFactor: "0.5" };
  const logs = runLogs(
    suiteFile(...benchmarkMaps),
    [
      { map: "map-1", actions: "XRR", flags: PAPER, usage: { input_tokens: 9, output_tokens: 2 } },
      { map: "map-2", actions: "R", flags: PAPER, end: { reason: "context_overflow" } },
      { map: "map-1", actions: LOSE, flags: half },
      { map: "map-2", actions: "R", flags: half, end: { reason: "server_error", fault: true } },
    ],
    { planned: 2 },
  );
  const { out, code, stderr } = await exported("explo2", logs);
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/submissions\/bot-[0-9a-f]+\.json/);
  const { schema_version, run, results } = JSON.parse(readFileSync(out, "utf8"));
  const keys = (object) => Object.keys(object).join(" ");
  expect(schema_version).toBe(1);
  expect(run).toMatchObject({
    method: "bot",
    status: "complete",
    created_at_utc: expect.stringMatching(/^\d{4}-.*Z$/),
    benchmark: {
      version: "v2",
      metric_dependency: {
        distribution: "forage-mcp",
        source_sha256: expect.stringMatching(/^[0-9a-f]{64}$/),
      },
    },
    selection: { split: "test", map_ids: ["map-1", "map-2"] },
    evaluation: { alphas: [0.5, 3], replicates: 1 },
  });
  expect(keys(run.agent)).toBe(
    "description source_url revision configuration model prompt decoding history_policy reset_policy " +
      "retry_policy training_map_ids development_map_ids",
  );
  expect(results).toMatchObject([
    { alpha: 0.5, action_budget: 1, scores: { terminated_reason: "budget_exhausted", action_budget: 1 } },
    {
      map_id: "map-1",
      episode_sha256: "0".repeat(64),
      split: "test",
      replicate: 0,
      policy_seed: null,
      alpha: 3,
      action_budget: 9,
      status: "completed",
      scores: { success: true, exploration_error_rate: 1 / 3, exploitation_error_rate: null },
      error: null,
      usage: { agent_wall_seconds: null, input_tokens: 9, output_tokens: 2, cost_usd: null },
    },
    { status: "error", scores: null, error: { type: "server_error" } },
    { status: "completed", scores: { success: false, terminated_reason: "callback_error" } },
  ]);
  expect(Object.keys(results[1].scores)).toHaveLength(27);
});

const won = { actions: "RR", flags: PAPER };
test.each([
  ["not one of the benchmark's", [won], corridors(1)],
  ["needs --preset paper", [{ actions: "RR" }]],
  ["needs --feedback none", [{ ...won, flags: { ...PAPER, feedback: "step" } }]],
  ["needs --max-batch 1", [{ ...won, flags: { ...PAPER, maxBatch: "8" } }]],
  ["holds 2 groups", [won, { ...won, agent: "other" }]],
  ["exactly one result", [{ ...won, actions: LOSE }, won]],
  ["is tainted", [{ ...won, end: { reason: "tainted" } }]],
  ["2 planned episodes never started", [won], benchmarkMaps, 3],
])(
  "a submission is refused, and nothing is written: %s",
  async (reason, episodes, maps = benchmarkMaps, planned = 1) => {
    const { out, code, stderr } = await exported(
      "explo2",
      runLogs(suiteFile(...maps), episodes, { planned }),
    );
    expect([code, stderr, existsSync(out)]).toEqual([2, expect.stringContaining(reason), false]);
  },
);
