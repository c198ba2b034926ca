import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { loadListPrice } from "../../src/agents/price-table.js";
import { parsePrice } from "../../src/conditions/price.js";
import { costsOf } from "../../src/evaluate/costs.js";
import { describeCosts, dollars } from "../../src/evaluate/format/wording.js";
import { costAt } from "../../src/log/cost.js";
import { evaluateJson, forage } from "../support/cli.js";
import { logsIn, suiteFile } from "../support/files.js";
import { corridor, mockAgent, runFolder } from "./support.js";

const PRICE = ["--price", "3,0.3,15"];
/** One of the mock's answers at that price: 60 tokens in, 40 more from the cache, and 7 out. */
const TURN = 0.000297;
const turns = (count) => expect.closeTo(count * TURN, 12);
const threeAndFour = () => ["--suite", suiteFile(corridor(4), corridor(5))];

test("a price given or changed after the run prices every episode, and plays none again", async () => {
  const { mock, flags } = await mockAgent();
  const { run, out, contents } = runFolder();
  const args = [...flags, ...threeAndFour()];
  expect((await run(args)).rows).toMatchObject([{ cost_usd: null }, { cost_usd: null }]);

  await run(args, "--price", "30,3,150");
  const { stderr } = await run(args, PRICE, "--limit", "1");
  expect(stderr).toContain("Applied --price to 2 episodes");
  expect((await evaluateJson(out)).groups).toMatchObject([
    { cost_usd: turns(7), cost_per_episode: turns(3.5), cost_source: "price", cost_unknown: 0 },
  ]);
  const before = contents();
  await run(args, PRICE);
  expect(contents()).toEqual(before);
  expect(mock.requests).toHaveLength(7);

  const [log] = logsIn(out);
  writeFileSync(`${log}.gz`, gzipSync(readFileSync(log)));
  rmSync(log);
  expect((await run(args, "--price", "1,1,1")).stderr).toContain("1 gzipped log");
});

test("a vendor's model has its list price, and a local server that borrows the name has none", async () => {
  const { mock } = await mockAgent();
  const { out } = runFolder();
  const agents = ["openai", "compatible"].flatMap((name) => ["--agent", `${name}=model:${name}/gpt-4o`]);
  const args = ["run", ...agents, "--base-url", mock.url, "--suite", suiteFile(corridor()), "--out", out];
  const { stdout } = await forage(args, { env: { OPENAI_API_KEY: "a-key-for-no-one" } });
  // At 2.50, 1.25 and 10 dollars.
  expect(stdout.replace(/\s+/g, " ").match(/Cost .*? in all/g)).toEqual([
    "Cost at list prices: $0.00081 an episode, $0.00081 a success, $0.00081 in all",
  ]);
});

test("--cost-budget stops a run as nobody's failure, and counts what earlier runs cost", async () => {
  const { mock, flags } = await mockAgent();
  const { attempt, run, out } = runFolder();
  const args = [...flags, ...threeAndFour()];
  const refused = await attempt(args, "--cost-budget", "1");
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("Give --price") });
  expect(existsSync(out)).toBe(false);

  for (const _ of [1, 2]) {
    const { code, stderr, rows } = await attempt(args, PRICE, "--cost-budget", String(4.5 * TURN));
    expect(stderr).toContain("is used up, with $0.00149 spent and 1 episode left");
    expect({ code, requests: mock.requests.length }).toEqual({ code: 1, requests: 5 });
    expect(rows).toEqual(
      expect.arrayContaining([expect.objectContaining({ fault: "interrupted", cost_usd: turns(2) })]),
    );
  }
  const { rows } = await run(args, PRICE, "--cost-budget", "1");
  expect(costsOf(rows)).toMatchObject({ cost_usd: turns(7), cost_per_success: turns(3.5) });
});

test("--dry-run gives dollars, and projects from the arm's own episodes once there are some", async () => {
  const { flags } = await mockAgent();
  const { run, out } = runFolder();
  const args = [...flags, "--suite", suiteFile(...[4, 8, 16, 12].map(corridor))];
  const plan = async (...more) =>
    JSON.parse(
      (await forage(["run", "--out", out, ...args, ...more, "--dry-run", "--format", "json"])).stdout,
    );
  expect(await plan()).toMatchObject({ cost_usd: null, groups: [{ based_on: 0, cost_source: null }] });

  await run(args, "--limit", "3");
  const projected = await plan(...PRICE);
  expect(projected.groups).toMatchObject([{ based_on: 3, episodes: 1, cost_source: "price" }]);
  const truth = { input_tokens: 1100, cached_tokens: 440, output_tokens: 77, cost_usd: 11 * TURN };
  for (const [field, amount] of Object.entries(truth))
    expect(projected[field] / amount, field).toBeCloseTo(1, 1);
  expect((await plan(...PRICE, "--history", "1")).groups).toMatchObject([{ based_on: 0 }]);
});

test("a group's total has what faults cost, its means do not, and it owns up to what is unknown", () => {
  const row = (cost_usd, more) => ({
    cost_usd,
    cost_source: cost_usd && "report",
    steps: 5,
    success: true,
    ...more,
  });
  const costs = costsOf([
    row(1),
    row(2, { success: false }),
    row(10, { fault: "crashed" }),
    row(null),
    row(null, { fault: "connection", steps: 0 }),
  ]);
  expect(describeCosts(costs)).toEqual([
    "Cost by the agent's own report: $1.50 an episode, $3.00 a success, at least $13.00 in all.",
    "The cost of 1 episode is unknown.",
  ]);
  expect(costsOf([row(null)])).toMatchObject({ cost_usd: null, cost_per_episode: null });
  expect(costsOf([row(1, { success: false })]).cost_per_success).toBeNull();
  expect([0, 0.00001234, 0.5, 1234.567].map(dollars)).toEqual(["$0.00", "$0.0000123", "$0.50", "$1,234.57"]);
});

test.each(["3", "3,15", "3,,15", "3,-1,15", "$3,0.3,15", "1,2,3,4,5"])("--price %s is refused", (given) => {
  expect(() => parsePrice(given, "--price")).toThrow("--price cannot be");
});

describe("cache writes and long prompts", () => {
  const usage = {
    input_tokens: 100_000,
    cached_tokens: 50_000,
    cache_write_tokens: 40_000,
    output_tokens: 1000,
  };

  test("a price has a fourth number for writes, or they cost as input", () => {
    expect(costAt(parsePrice("3,0.3,15,3.75"), usage)).toBe(0.21);
    expect(costAt(parsePrice("3,0.3,15"), usage)).toBe(0.18);
  });

  test("the table's higher rate is for one long request, and not for many short ones", async () => {
    const listPrice = await loadListPrice({ provider: "anthropic", model: "claude-sonnet-4-5" });
    const thrice = Object.fromEntries(Object.entries(usage).map(([field, count]) => [field, 3 * count]));
    expect(listPrice(thrice, [usage, usage, usage])).toBeCloseTo(0.63, 9);
    expect(listPrice(thrice, [usage])).toBeCloseTo(0.63, 9);
    expect(listPrice(thrice, [thrice])).toBeCloseTo(1.2375, 9);
  });
});

test.each([
  [{ url: "https://openrouter.ai/api/v1", model: "openai/gpt-4o" }, 2.5],
  [{ url: "https://models.example.com/v1", model: "gpt-4o" }, undefined],
  [{ provider: "openai", model: "gpt-oss-20b" }, undefined],
  [{ provider: "openai", model: "a-model-of-next-year" }, undefined],
  [{ provider: "ollama", model: "gpt-4o" }, undefined],
])("the table prices a million tokens of %j at %s", async (billing, price) => {
  expect((await loadListPrice(billing))?.({ input_tokens: 1e6 })).toBe(price);
});
