import { join } from "node:path";
import { expect, test } from "vitest";
import { eventfulRun } from "../evaluate/results.js";
import { runFolder } from "../run/support.js";
import { evaluateJson, forage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { scratchFile, suiteFile, toJsonLines } from "../support/files.js";
import { diagnoseJson } from "./support.js";

const PLANTED = {
  frontier_revisit: null,
  "forgetful:16": "forgot",
  straight_line: "straight_line",
  not_ready: "not_ready",
  goal_ignored: "goal_ignored",
  "slip:0.2": "slip",
  "unreadable:0.1": "unreadable",
  "blind_batch:4": "blind_batch",
  "wall:0.1": "wall",
};
const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count);

test("each simulated baseline is named for its flaw, and the counts are those of evaluate", async () => {
  const { run, out } = runFolder();
  const agents = Object.keys(PLANTED).flatMap((name) => ["--agent", `${name}=baseline:${name}`]);
  await run(agents, "--suite", "standard", "--limit", "24");
  const [{ groups, episodes }, scored] = await Promise.all([diagnoseJson(out), evaluateJson(out)]);
  expect(Object.fromEntries(groups.map(({ agent, main_cause }) => [agent, main_cause]))).toEqual(PLANTED);
  expect(episodes.map(({ id, errors, stage }) => [id, errors.length, stage === null])).toEqual(
    scored.episodes.map(({ id, union_errors, success }) => [id, union_errors, success]),
  );
  for (const { agent, condition, errors, rules, stages } of groups) {
    const rows = scored.episodes.filter((row) => row.agent === agent);
    expect(condition).toEqual(rows[0].condition);
    expect([errors, total(rules)]).toEqual(Array(2).fill(total(rows.map((row) => row.union_errors))));
    expect(rules.invalid).toBe(total(rows.map((row) => row.invalid_actions)));
    expect(total(stages)).toBe(rows.filter((row) => !row.success).length);
  }
  expect(groups.find(({ agent }) => agent === "frontier_revisit").advice).toMatch(
    /hardly an error.*steps and cost.*hard/,
  );

  const { stdout } = await forage(["diagnose", `${out}:agent=forgetful:16`]);
  const lines = stdout.split("\n");
  expect(lines.length).toBeLessThan(24);
  expect(lines.filter((line) => line.length > 80 && !line.includes("forage run"))).toEqual([]);
  expect(stdout).toMatch(/Forgot +as if/);
  expect(stdout).toContain("not what the agent thought");
});

test("a wall is a blind batch's only if it was unseen when the call was sent", async () => {
  const map = { rows: ["#...", ".#..", "...."], start: [0, 0], goal: "G", tasks: { G: { at: [0, 1] } } };
  const { call, logDir } = await serve({ maps: [{ ...map, budget: 30 }] });
  const batch = (...actions) => call("submit_action_batch", { actions });
  await call("request_next_batch");
  await batch("down"); // seen from where it stands
  await batch("right", "up"); // unseen until step 2
  await batch("right", "up", "left"); // the same wall, from a cell that is new
  await batch("down", "down"); // seen on an earlier visit
  await batch("right", "jump");
  const { groups, episodes } = await diagnoseJson(logDir);
  expect(episodes[0].errors.filter(({ cause }) => !["slip", "forgot"].includes(cause))).toEqual([
    { step: 1, cause: "wall" },
    { step: 3, cause: "blind_batch" },
    { step: 6, cause: "wall" },
    { step: 8, cause: "wall" },
    { step: 10, cause: "unreadable" },
  ]);
  expect(groups[0]).toMatchObject({ main_cause: null, command: null });
  expect(groups[0].advice).toContain("Serve it again");

  const record = { id: "t", map_id: "map-1", actions: "DRURULDDRX" };
  const recorded = await diagnoseJson(
    scratchFile("t.jsonl", toJsonLines([record])),
    "--maps",
    suiteFile(map),
  );
  expect(recorded.episodes[0].errors[1]).toEqual({ step: 3, cause: "wall" });
});

test("episodes cut short by a fault are in no figure", async () => {
  const dir = eventfulRun().logs;
  const [{ groups, episodes }, scored] = await Promise.all([diagnoseJson(dir), evaluateJson(dir)]);
  const counted = scored.episodes.filter(({ fault }) => !fault);
  expect(counted.length).toBeLessThan(scored.episodes.length);
  expect(episodes.map(({ id }) => id)).toEqual(counted.map(({ id }) => id));
  expect(groups[0]).toMatchObject({ episodes: counted.length, faults: scored.groups[0].faults });
  expect(groups[0].steps).toBe(total(counted.map(({ steps }) => steps)));
  expect(total(groups[0].stages)).toBe(total(scored.groups[0].failures));
});

test("in the voxel world the measures are given, and no cause is fitted", async () => {
  const { run, out } = runFolder();
  await run("--agent", "baseline:slip:0.4", "--world", "voxel", "--limit", "4");
  const { groups, episodes } = await diagnoseJson(out);
  expect(groups[0]).toMatchObject({ fitted: false, main_cause: null, memory_steps: null });
  expect(groups[0].causes).toEqual({ unreadable: 0, blind_batch: 0, wall: 0 });
  expect(groups[0].means.detour_steps).toBeGreaterThan(5);
  expect(new Set(episodes.flatMap(({ errors }) => errors.map(({ cause }) => cause)))).toEqual(
    new Set([null]),
  );
  expect(groups[0].command).toMatch(/--suite crafting .*--world grid$/);
  expect((await forage(["diagnose", out])).stdout).toContain("fitted only on the grid");
});

test("names stay text, the order of records changes nothing, and bad input is refused", async () => {
  const agent = "<b>`x`\u001b[2J";
  const records = ["RLRLRLRLUDUDUD", "UDUDUDLRLRLRLR"].map((actions, index) => ({
    id: `t${index}`,
    map_id: `quick-0${index + 1}`,
    agent,
    actions: actions.repeat(3),
  }));
  const [path, reversed] = [records, records.toReversed()].map((list) =>
    scratchFile("t.jsonl", toJsonLines(list)),
  );
  const { groups } = await diagnoseJson(path, "--maps", "quick");
  expect((await diagnoseJson(reversed, "--maps", "quick")).groups).toEqual(groups);
  expect(groups[0].advice).toContain("where the agent runs");
  const { stdout } = await forage(["diagnose", path, "--maps", "quick", "--format", "markdown"]);
  expect(stdout).toContain("### `` <b>`x`\\u001b[2J (2 episodes) ``");

  for (const args of [[path, "--format", "csv"], [join(path, "none")]])
    expect(await forage(["diagnose", ...args])).toMatchObject({ code: 2, stdout: "" });
});
