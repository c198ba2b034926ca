import { readFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { claude } from "../../src/agents/assistant/claude.js";
import { codex } from "../../src/agents/assistant/codex.js";
import { gemini } from "../../src/agents/assistant/gemini.js";
import { opencode } from "../../src/agents/assistant/opencode.js";
import { OutputSummary } from "../../src/agents/assistant/output-summary.js";
import { takeIn } from "../../src/agents/assistant/play.js";
import { TaintCheck } from "../../src/agents/assistant/taint.js";
import { ToolCalls } from "../../src/agents/assistant/tool-calls.js";
import { assistantError } from "../../src/agents/provider-error.js";
import { readOutput } from "../../src/transcript/program-format.js";
import { ROOT } from "../support/cli.js";
import { scratchFile } from "../support/files.js";

const PROGRAMS = { claude, codex, gemini, opencode };

const fixture = (name) => join(ROOT, "tests", "fixtures", "program-transcript-1", `${name}.ndjson`);
const events = (...list) => list.map((event) => ({ type: "event", event }));

function summaryOf(name, outputs) {
  const summary = new OutputSummary(new ToolCalls(PROGRAMS[name].toolPrefix));
  for (const output of outputs) takeIn(PROGRAMS[name], output, summary);
  return summary;
}

// The real programs wrote these. Their mock model opened the episode, called the made-up "teleport",
// tried for the shell, won in one batch and said so: five turns.
test.each([
  ["claude", "Bash"],
  ["codex", "exec_command"],
  ["gemini", "run_shell_command"],
  ["opencode", "bash"],
])("a stored transcript of %s shows its try for the shell, and its tokens", (name, shell) => {
  const { calls, usage, conversation, error } = summaryOf(name, readOutput(fixture(name)));
  expect(calls.foreignNames).toEqual([shell]);
  expect(calls.own).toEqual({ returned: 2, failed: 0 });
  expect(usage).toMatchObject({ input_tokens: 500, cached_tokens: 200, output_tokens: 50 });
  expect(conversation).toMatch(/^[\w-]{30,36}$/);
  expect(error).toBeUndefined();
});

test("any Codex item but speech, plans and forage's own calls is a foreign tool", () => {
  const items = [
    ...["agent_message", "reasoning", "todo_list", "file_change", "web_search"].map((type) => ({ type })),
    { type: "mcp_tool_call", server: "forage", tool: "move" },
    { type: "mcp_tool_call", server: "codex", tool: "list_mcp_resources" },
    { type: "mcp_tool_call", server: "forage2", tool: "move" },
  ];
  const summary = summaryOf("codex", events(...items.map((item) => ({ type: "item.started", item }))));
  expect(summary.calls.foreignNames).toEqual(["apply_patch", "web_search", "mcp__forage2__move"]);
});

test.each(Object.keys(PROGRAMS))("no missing or mistyped field upsets the reading of %s", (name) => {
  const bent = (value) =>
    typeof value !== "object" || value === null
      ? []
      : Object.keys(value).flatMap((key) =>
          [null, "text", -1.5, [], {}, ...bent(value[key])].map((other) =>
            Object.assign(structuredClone(value), { [key]: other }),
          ),
        );
  const real = readOutput(fixture(name)).flatMap((output) => output.event ?? []);
  const { usage } = summaryOf(name, events(...real.flatMap(bent)));
  const { cost_usd = 1, ...counts } = usage;
  expect(Object.values(counts).every(Number.isSafeInteger)).toBe(true);
  expect(cost_usd).toBeGreaterThan(0);
});

/** Claude Code's last word on a prompt of 100 tokens, with a bill for `billed` tokens. */
const resultOf = (dollars, billed, model = "claude-sonnet-4-5", costBasis = undefined) => ({
  type: "result",
  total_cost_usd: dollars,
  usage: { input_tokens: 100 },
  modelUsage: {
    [model]: {
      inputTokens: billed,
      cacheReadInputTokens: 0,
      cacheCreationInputTokens: 0,
      outputTokens: 0,
      costBasis,
    },
  },
});
const stepOf = (id, cost) => ({ type: "step_finish", part: { id, cost, tokens: { input: 100 } } });
const UNBILLED = { message: { id: "last", usage: { input_tokens: 150 } } };

test.each([
  ["claude", "bills the whole conversation", [resultOf(1, 100), resultOf(3, 200), resultOf(7, 300)], 7],
  ["claude", "bills each prompt", [resultOf(1, 100), resultOf(2, 100), resultOf(4, 100)], 7],
  ["claude", "says that it guessed", [resultOf(1, 100, "claude-next", "unknown")], undefined],
  ["claude", "guesses without saying so", [resultOf(1, 100, "qwen3")], undefined],
  ["claude", "is stopped before its last bill", [resultOf(1, 100), UNBILLED], undefined],
  ["opencode", "bills each step", [stepOf("a", 1), stepOf("b", 2)], 3],
  ["opencode", "has no price", [stepOf("a", 0), stepOf("b", 0)], undefined],
  ["opencode", "has no price for one step", [stepOf("a", 0), stepOf("b", 2)], undefined],
])("the cost when %s %s", (name, _, list, dollars) => {
  expect(summaryOf(name, events(...list)).usage.cost_usd).toBe(dollars);
});

test("a torn last line or NUL bytes are passed over, and another format is refused", () => {
  const text = readFileSync(fixture("codex"), "utf8");
  for (const tail of ['{"type":"ev', "\0".repeat(4096), '{"type":"ev\0\0\0'])
    expect(readOutput(scratchFile("torn", text + tail))).toEqual(readOutput(fixture("codex")));
  expect(() => readOutput(scratchFile("newer", text.replace("transcript/1", "transcript/2")))).toThrow(
    /line 1: the format is "forage-program-transcript\/2"/,
  );
});

test.each([
  ["Missing environment variable: `MY_KEY`.", undefined, "bad_key"],
  ["API key not valid. Please pass a valid API key.", 400, "bad_key"],
  ["Quota exceeded for input token count", 429, "rate_limit"],
  ["prompt is too long: 200,429 tokens > 200,000 maximum", 400, "context_overflow"],
  ["upstream said: model not found", 502, "provider_error"],
  ["stream disconnected (request 77-401-a, url: http://localhost:404/v1)", undefined, "provider_error"],
])("%s (%s) is read as %s", (message, status, kind) => {
  expect(assistantError(message, status).kind).toBe(kind);
});

// gh:openai/codex/issues/16685
test("a call that Codex cancels has failed, and one with bad arguments does not count", () => {
  const failed = (id, message) => ({
    type: "item.completed",
    item: { id, type: "mcp_tool_call", server: "forage", tool: "move", status: "failed", error: { message } },
  });
  const { calls } = summaryOf(
    "codex",
    events(failed(1, "user cancelled MCP tool call"), failed(2, "failed to parse function arguments")),
  );
  expect([calls.own.failed, calls.lastFailure]).toEqual([1, "user cancelled MCP tool call"]);
});

// gh:google-gemini/gemini-cli, packages/cli/src/nonInteractiveCli.ts
test.each([
  ["Model stream ended without a finish reason.", "error", "provider_error"],
  [
    "The model returned reasoning thoughts but no final response text. If your context window is near capacity, try using /compress.",
    "error",
    "no_action",
  ],
  ["The model response was blocked due to recitation/copyright filters.", "error", "content_filter"],
  ["Maximum session turns exceeded", "success", "turn_limit"],
])("Gemini CLI's error event %j, before a result of %s, is %s", (message, status, kind) => {
  const told = events({ type: "error", severity: "error", message }, { type: "result", status });
  expect(summaryOf("gemini", told).error.kind).toBe(kind);
});

const LOGS = join(homedir(), "my runs", "a", "logs");
const SUITE = join(homedir(), "maps.jsonl");

test.each([
  [{ command: `cat "${LOGS}"/*.jsonl` }, "", true],
  [{ file_path: join(LOGS, "..", "run.json") }, "", true],
  [{ command: "head -c 99 <~/maps.jsonl" }, "", true],
  [{ command: "wc $HOME/maps.jsonl" }, "", true],
  [{ paths: [relative(join(tmpdir(), "scratch", "work"), SUITE)] }, "", true],
  [{ pattern: join(ROOT, "episodes", "*") }, "", true],
  [{ command: "cat $(find / -name x)" }, [{ text: '{"format":"forage-map/1","rows":[]}' }], true],
  [{ file_path: "notes.md", content: "The forage rules: go up / left." }, "Written.", false],
  [{ file_path: `${SUITE}.notes` }, "", false],
  [{ command: "ls .. ~" }, "maps.jsonl", false],
])("an allowed call with %j that returns %j taints: %s", (input, output, taints) => {
  const calls = new ToolCalls("mcp__forage__");
  calls.made("Own", 1, input);
  calls.returned(1, output);
  for (const allowed of ["all", ["Own"]])
    expect(new TaintCheck(allowed, LOGS, { source: SUITE }).endingOf(calls) !== undefined).toBe(taints);
});
