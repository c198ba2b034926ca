import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { expect, test, vi } from "vitest";
import { evaluateJson, evaluateRows, forage, ROOT, startForage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { fromJsonLines, scratchDir, scratchFile, suiteFile, toJsonLines } from "../support/files.js";
import { CORRIDOR, RETURN_TRIP } from "../support/maps.js";

const trajectories = (...records) => [
  scratchFile(
    "moves.jsonl",
    toJsonLines(records.map((record, index) => ({ id: `t${index}`, map_id: "map-1", ...record }))),
  ),
  "--maps",
  suiteFile(RETURN_TRIP),
];

test("json, jsonl and csv hold the same rows, and a formula stays text", async () => {
  const args = [
    ...trajectories({ actions: "URRRLL", agent: "=1+1" }, { actions: "UX", replicate: 1 }),
    "--steps",
  ];
  const rows = await evaluateRows(...args);
  expect((await evaluateJson(...args)).episodes).toEqual(rows);
  const cells = parse((await forage(["evaluate", ...args, "--format", "CSV"])).stdout, { columns: true });
  expect(cells).toMatchObject([
    { agent: "'=1+1", success: "true", exploitation_error_rate: "0", input_tokens: "" },
    { agent: "unknown", success: "false", exploitation_error_rate: "", exploration_error_rate: "0.5" },
  ]);
  expect(cells.map(({ verdicts }) => JSON.parse(verdicts))).toEqual(rows.map(({ verdicts }) => verdicts));
});

test("a trajectory's own budget wins over the map's, and --budget-factor over both", async () => {
  const args = trajectories({ actions: "URRRLL", budget: 5 }, { actions: "URRRLL" });
  expect((await evaluateRows(...args)).map((row) => row.action_budget)).toEqual([5, 15]);
  expect((await evaluateRows(...args, "--budget-factor", "0.9")).map((row) => row.steps)).toEqual([4, 4]);
});

test.each([
  [{ actions: "URZ" }, /"Z" at position 3/],
  [{ actions: ["U", "R"] }, /list of letters/],
  [{ actions: ["u", "r", ""] }, /list of letters/],
  [{ actions: ["west", "east"] }, /such as "west"/],
  [{ actions: [0, 3] }, /holds 0 and no direction/],
  [{ actions: "U", map_id: "map-11" }, /Did you mean "map-1"/],
  [{ actions: "U", budgte: 3 }, /Did you mean "budget"/],
  [{ action: "U" }, /Did you mean "actions"/],
  [{}, /no "actions"/],
])("the trajectory %j is named with its line, and the others are scored", async (record, message) => {
  const args = trajectories({ actions: "U", notes: "mine", agent_id: 3 }, record, { actions: "U" });
  const { code, stdout, stderr } = await forage(["evaluate", ...args, "--format", "jsonl"]);
  expect([code, fromJsonLines(stdout).length]).toEqual([2, 2]);
  expect(stderr).toMatch(/moves\.jsonl, line 2: /);
  expect(stderr).toMatch(message);
});

test("moves saved in another form with one meaning score as the clean ones do, and a CSV is named", async () => {
  const forms = [
    "URRR",
    ["URRR"],
    ["up, right", "right right"],
    ["UR", "RR"],
    "up,right,right,right",
    "['up', 'right', 'right', 'right']",
  ];
  const rows = await evaluateRows(...trajectories(...forms.map((actions) => ({ actions }))), "--steps");
  expect(rows.map(({ verdicts }) => verdicts.map(({ action }) => action).join())).toEqual(
    forms.map(() => "up,right,right,right"),
  );
  const csv = await forage([
    "evaluate",
    scratchFile("moves.csv", "id,map_id,actions\n1,map-1,URRR\n"),
    "--maps",
    "quick",
  ]);
  expect([csv.code, csv.stderr]).toEqual([2, expect.stringContaining("looks like CSV")]);
});

test("a missing path, and trajectories without --maps, say the way out", async () => {
  expect(await forage(["evaluate", "nowhere"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("nowhere cannot be read"),
  });
  expect(await forage(["evaluate", trajectories({ actions: "U" })[0]])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--maps"),
  });
});

test("--watch follows a log from before its folder exists", async () => {
  const logDir = join(scratchDir(), "later");
  const { child, output, done } = startForage(["evaluate", logDir, "--watch", "--format", "jsonl"]);
  await vi.waitFor(() => expect(output.stderr).toContain("Watching"), 60_000);
  const { next, walk } = await serve({ maps: [CORRIDOR], logDir });
  await next();
  for (const steps of [1, 2]) {
    await walk("right");
    await vi.waitFor(() => expect(fromJsonLines(output.stdout).at(-1)).toMatchObject({ steps }), 60_000);
  }
  child.kill("SIGINT");
  const { stderr } = await done;
  expect(stderr).not.toContain("error");
  expect(stderr.match(/later does not exist yet/g)).toHaveLength(1);
});

test("under --watch an open episode is said to be in play, and still counts as a failure", async () => {
  const logDir = scratchDir();
  const { next, walk } = await serve({ maps: [CORRIDOR], logDir });
  await next();
  await walk("right");
  const { output } = startForage(["evaluate", `${logDir}:world=grid`, "--watch"]);
  await vi.waitFor(() => expect(output.stdout).toContain("Budget used:"), 60_000);
  expect(output.stdout).toMatch(
    / 1 +0\.0% +100\.0%.*1 episode in play, and counted as a failure until it ends/s,
  );
  expect(output.stdout).not.toMatch(/Failed|ended early/);
  expect((await forage(["evaluate", logDir])).stdout).toContain(
    "Failed: 1 incomplete. 1 episode ended early.",
  );
});

test("a closed pipe ends the command quietly", async () => {
  const args = trajectories(...Array(3000).fill({ actions: "URRRLL" }));
  const { child, done } = startForage(["evaluate", ...args, "--format", "jsonl"]);
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await done).toMatchObject({ code: 0, stderr: "" });
});

test.skipIf(!existsSync("/dev/full"))("a full disk is an error in one line", async () => {
  const full = openSync("/dev/full", "w");
  const result = await forage(["evaluate", ...trajectories({ actions: "U" })], {
    stdio: ["ignore", full, "pipe"],
  });
  closeSync(full);
  expect(result).toMatchObject({
    code: 1,
    stderr: "error: The output cannot be written: the disk is full.\n",
  });
});

test("a gzipped twin of a log is passed over, and any other copy is warned of", async () => {
  const log = readFileSync(join(ROOT, "tests/fixtures/log-1-grid.jsonl"));
  const dir = scratchDir();
  const evaluate = async () => {
    const { stdout, stderr } = await forage(["evaluate", dir, "--format", "jsonl"]);
    return [fromJsonLines(stdout).length, stderr];
  };
  writeFileSync(join(dir, "grid.jsonl"), log);
  writeFileSync(join(dir, "grid.jsonl.gz"), gzipSync(log));
  expect(await evaluate()).toEqual([2, ""]);
  writeFileSync(join(dir, "old.jsonl"), log);
  expect(await evaluate()).toEqual([4, expect.stringMatching(/2 episodes came twice.*old\.jsonl/)]);
});

test("the other world's words are warned of", async () => {
  const { stderr } = await forage(["evaluate", ...trajectories({ actions: Array(5).fill("forward") })]);
  expect(stderr).toContain("Is --world right?");
});
