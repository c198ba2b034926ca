import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import seedrandom from "seedrandom";
import { shuffle, sum } from "simple-statistics";
import { expect, test } from "vitest";
import { groupBy } from "../../src/common/group-by.js";
import { forage } from "../support/cli.js";
import { CONNECT, FAKE_COMMAND, fakeRun, WIN } from "../support/fake-program.js";
import { nextMove } from "../support/mock-model-player.js";
import { mockAgent, runFolder } from "./support.js";

test("after a pilot of five maps, the range for fifty holds the true total and is no wider than three times", async () => {
  // It wanders on one move in ten, and is billed by the length of its conversation, of which the old part is cached.
  const random = seedrandom("wandering");
  const script = ({ messages }) => {
    const direction =
      random() < 0.1 ? ["left", "right", "up", "down"][Math.floor(random() * 4)] : nextMove(messages);
    const tokensIn = (part) => 700 + Math.round(sum(part.map(({ text }) => text.length + 40)) / 4);
    const usage = { input: tokensIn(messages), cached: tokensIn(messages.slice(0, -2)), output: 20 };
    return { calls: [{ name: "move", args: { direction } }], usage };
  };
  const { flags } = await mockAgent({ script });
  const args = [...flags, "--suite", "standard", "--limit", "50", "--price", "3,0.3,15"];
  const whole = runFolder();
  const { rows } = await whole.run(args);
  const tokensOf = (row) => row.input_tokens + row.output_tokens;
  expect(Math.max(...rows.map(tokensOf)) / Math.min(...rows.map(tokensOf))).toBeGreaterThan(100);

  // Like --limit 5, a pilot takes maps of every size.
  const bySize = rows.toSorted((a, b) => a.action_budget - b.action_budget);
  const fifths = groupBy(bySize, (row) => Math.floor(bySize.indexOf(row) / 10));
  const held = { tokens: 0, cost_usd: 0 };
  for (let trial = 0; trial < 10; trial++) {
    const pilot = fifths.map((fifth, index) => shuffle(fifth, seedrandom(`${trial} ${index}`))[0]);
    const { out } = runFolder();
    mkdirSync(join(out, "logs"), { recursive: true });
    for (const log of pilot.map(({ id }) => join("logs", id.replace(/1$/, "jsonl"))))
      cpSync(join(whole.out, log), join(out, log));
    const plan = JSON.parse(
      (await forage(["run", ...args, "--out", out, "--dry-run", "--format", "json"])).stdout,
    );
    expect(plan.groups).toMatchObject([{ based_on: 5, episodes: 45 }]);
    for (const [field, amountOf] of [
      ["tokens", tokensOf],
      ["cost_usd", (row) => row.cost_usd],
    ]) {
      const truth = sum(rows.filter((row) => !pilot.includes(row)).map(amountOf));
      const [low, high] = [plan[`${field}_low`], plan[`${field}_high`]];
      if (process.env.FORAGE_SHOW_COVERAGE)
        console.log(field, (plan[field] / truth).toFixed(2), (high / low).toFixed(2));
      if (low <= truth && truth <= high) held[field] += 1;
      expect(high / low).toBeLessThanOrEqual(3);
    }
  }
  expect(Math.min(held.tokens, held.cost_usd)).toBeGreaterThanOrEqual(8);
}, 600_000);

const reporting = (...lines) => [[CONNECT, ...lines.map((line) => ["report", JSON.stringify(line)]), WIN]];

test("a command's own costs add up, count against the budget, and yield to --price", async () => {
  const acts = reporting({ input_tokens: 1000, cost_usd: 0.25 }, { cost_usd: 0.5 });
  const capped = await fakeRun(FAKE_COMMAND, acts, {
    flags: ["--repeats", "5", "--cost-budget", "1"],
  }).play();
  expect(capped.stderr).toContain("$1.50 spent and 3 episodes left");
  expect(capped.rows).toMatchObject(Array(2).fill({ success: true, cost_usd: 0.75, cost_source: "report" }));
  const { row } = await fakeRun(FAKE_COMMAND, acts, { flags: ["--price", "2,0,0"] }).play();
  expect(row).toMatchObject({ cost_usd: 0.002, cost_source: "price" });
});

test.each([
  ["no cost", reporting({ input_tokens: 1000 }), []],
  ["no tokens for its price", reporting(), ["--price", "3,0.3,15"]],
])("a command that tells %s is played once under --cost-budget, and then refused", async (_, acts, flags) => {
  const run = fakeRun(FAKE_COMMAND, acts, { flags: [...flags, "--repeats", "3", "--cost-budget", "1"] });
  const stderr = expect.stringContaining("cannot cap fake");
  expect(await run.play()).toMatchObject({ code: 1, stderr, rows: [{ cost_usd: null }] });
  expect(await run.play()).toMatchObject({ code: 2, stderr });
  expect(run.starts()).toHaveLength(1);
});
