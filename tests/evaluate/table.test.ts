import { parse } from "csv-parse/sync";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { forage } from "../support/cli.js";
import { suiteFile } from "../support/files.js";
import { corridors, eventfulRun, LOSE, runLogs, trajectories } from "./results.js";

async function tableOf(...args) {
  const { code, stdout, stderr } = await forage(["evaluate", ...args]);
  expect(code, stderr).toBe(0);
  for (const line of stdout.split("\n")) expect(stringWidth(line), line).toBeLessThanOrEqual(80);
  return stdout;
}
const unwrapped = (text) => text.replace(/\s+/g, " ");

test("the table gives the figures, their intervals, and all that qualifies them", async () => {
  const table = await tableOf(eventfulRun().logs);
  expect(table).toMatch(/^bot +7 +42\.9% +67\.1% +52\.4% +N\/A\n +15\.8–75\.0 +\S+ +\S+\n/m);
  for (const words of [
    "Failed: 1 budget_exhausted, 1 context_overflow, 1 gave_up, 1 tainted.",
    "2 episodes ended early.",
    "Success without the limit failures: 50.0%.",
    "1 of 8 episodes never started.",
    "1 episode cut short by a fault, and not counted.",
    "1 episode restarted",
    "3,000 tokens in, 1,200 of them cached, 150 tokens out, 4.5 s of wall time",
    "Exploration error: the share of moves wasted",
  ]) {
    expect(unwrapped(table)).toContain(words);
  }
});

test("defaults are left out, and differing conditions stand under each group, best success first", async () => {
  const table = await tableOf(
    runLogs(suiteFile(...corridors(1)), [
      { actions: LOSE },
      { actions: "RR", flags: { strategy: "balance" } },
    ]),
  );
  expect(table.match(/memory=\w+|strategy=\w+/g)).toEqual(["strategy=balance", "strategy=base"]);
});

test("long, wide and hostile names stay whole, and stay text", async () => {
  const names = ["x".repeat(190), "探索".repeat(30), "探索者", "\x1b[2J\u202e=1+1\n<script>", "__proto__"];
  const input = trajectories(Object.fromEntries(names.map((name) => [name, ["XRR"]])));
  const table = await tableOf(...input, "--steps", "--by", "exploration,tasks");
  expect(table.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  for (const name of [...names.slice(0, 2), "\\u001b[2J\\u202e=1+1\\u000a<script>", "__proto__"]) {
    expect(table.replace(/\s/g, "")).toContain(name);
  }
  const widths = table.match(/^.* N\/A$/gm).map((line) => stringWidth(line));
  expect(widths).toEqual(Array(10).fill(80));
});

test("no format lets a name drive a terminal or a spreadsheet, and JSON keeps it exactly", async () => {
  const name = "=1+1\x1b[2J\x9b2J\r";
  const input = trajectories({ [name]: ["RR"] });
  const print = async (format) => (await forage(["evaluate", ...input, "--format", format])).stdout;
  const [csv, json, jsonl] = await Promise.all(["csv", "json", "jsonl"].map(print));
  expect((csv + json + jsonl).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  expect(parse(csv, { columns: true })[0].agent).toBe("'=1+1\\u001b[2J\\u009b2J\\u000d");
  expect([JSON.parse(json).groups[0].agent, JSON.parse(jsonl).agent]).toEqual([name, name]);
});

test("--steps lists each error with its reason, and three groups get fits with their caution", async () => {
  const table = await tableOf(...trajectories({ a: ["LRR"], b: ["RLRR"], c: [LOSE] }), "--steps");
  expect(unwrapped(table)).toContain(
    "a/0 (a on map-1): success, 3 steps, 1 error step 1, left: exploration error. Walked into a wall. Acceptable: right.",
  );
  expect(table).toMatch(/exploration: slope -\d\.\d{3}, R² 0\.\d{3}, 3 groups\n/);
  expect(table).toContain("Caution");
});

test.each([
  [{ memory: "summary", maxBatch: "32" }, "memory=summary"],
  [{ world: "voxel" }, "world=voxel"],
  [{ preset: "paper", memory: "probe" }, "memory=probe, preset=paper"],
])("under %j, only %s is not a default", async (flags, shown) => {
  const { stdout } = await forage(["evaluate", runLogs("quick", [{ actions: "X", flags }])]);
  expect(stdout.split("\n")[0]).toBe(`Conditions: suite=quick, ${shown}`);
});
