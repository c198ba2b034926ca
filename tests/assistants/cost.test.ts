import { expect, test } from "vitest";
import { moves, OPEN, play, WIN } from "./support/episode.js";
import { byFiles } from "./support/logins.js";

const WITH_A_NUDGE = [OPEN, ...moves("left"), { text: "Shall I go on?" }, ...WIN];

// Each answer has 60 tokens in, 40 more from the cache, and 10 out.
test.each([
  ["claude/claude-sonnet-4-5", "report", [3, 0.3, 15]],
  ["opencode", "report", [3, 0.3, 15]],
  ["codex/gpt-5", "table", [1.25, 0.125, 10]],
  ["gemini/gemini-2.5-pro", "table", [1.25, 0.125, 10]],
])("the cost of %s, across a nudge, comes from the %s", async (agent, source, [input, cached, output]) => {
  const { row, requests, stderr } = await play(agent, WITH_A_NUDGE, { flags: ["--cost-budget", "1"] });
  const dollars = (requests.length * (60 * input + 40 * cached + 10 * output)) / 1e6;
  expect(row, stderr).toMatchObject({ cost_source: source, cost_usd: expect.closeTo(dollars, 9) });
});

test.each([
  ["claude/qwen3-coder", undefined],
  ["opencode", (name, url) => ({ files: byFiles(name, url, "unused") })],
])("%s on a model that nobody has a price for has no cost, whatever it says", async (agent, setup) => {
  const { row, stderr } = await play(agent, [OPEN, ...WIN], { setup });
  expect(row, stderr).toMatchObject({ success: true, cost_usd: null });
});
