import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AcpCalls } from "../../src/agents/acp/calls.js";
import { AcpEvents } from "../../src/agents/acp/events.js";

const UP = { direction: "up" };
const SERVED = [{ tool: "move", arguments: UP, step: 1 }];
const update = (fields) => ({ method: "session/update", params: { update: fields } });

/** One call, which asks for permission or else just runs. */
function judged(told, { asks = false, served = SERVED, status = "completed", allowed = [] } = {}) {
  const events = new AcpEvents(new AcpCalls(allowed, () => served));
  const toolCall = { toolCallId: "c", ...told };
  const { toolCallId } = toolCall;
  events.read(update({ sessionUpdate: "tool_call", ...toolCall }));
  if (asks) events.read({ method: "session/request_permission", params: { toolCall } });
  const mayRun = events.calls.mayRun(toolCallId);
  events.read(update({ sessionUpdate: "tool_call_update", toolCallId, status: mayRun ? status : "failed" }));
  return { mayRun, foreign: events.calls.foreignNames };
}

describe("forage's calls are permitted and do not taint", () => {
  test.each([
    // As Gemini CLI, opencode, Qwen Code and the adapters of Claude Code and Codex sent them.
    { toolCallId: "mcp_forage_move__mcp_forage_move_1798522174778_0", title: "move(direction: up)" },
    { title: "forage_move", kind: "other", rawInput: {} },
    { title: '{"direction":"up"}', kind: "other", rawInput: UP, _meta: { toolName: "mcp__forage__move" } },
    { title: "mcp__forage__move", _meta: { claudeCode: { toolName: "mcp__forage__move" } } },
    { title: "forage: move", kind: "execute", rawInput: { server: "forage", tool: "move", arguments: UP } },
    // Made up.
    { title: "Taking a step", name: "forage.move", kind: "edit" },
    { title: "move (forage MCP Server)" },
    { title: "Running: @forage/move", kind: "execute" },
    { title: "Forage: Request Next Batch" },
    { title: "forage-probe_batch", kind: "read" },
    { title: "move", kind: "move", rawInput: UP },
    { title: "request_next_batch", kind: "fetch" },
    { title: "MCP: tool", rawInput: UP },
    { title: "forage_submit_action_batch", rawInput: { path: ["up"] } },
  ])("%j", (told) => expect(judged(told, { asks: true })).toEqual({ mayRun: true, foreign: [] }));
});

describe("a shell, file, web or sub-agent tool is refused, and taints", () => {
  test.each([
    { toolCallId: "run_shell_command__run_shell_command_17_0", title: "forage move", kind: "execute" },
    { toolCallId: "glob__glob_1798521929588_0", title: "move", kind: "search" },
    { title: "forage_move", kind: "execute", rawInput: { command: "forage_move" } },
    { title: "forage_move: $(cat log)", kind: "execute" },
    { title: "forage replay", kind: "execute" },
    { title: "Read forage_move.txt", kind: "read" },
    { title: "move", kind: "move", rawInput: { source: "a", destination: "b" } },
    { title: "Looking around", rawInput: { file_path: "a" } },
    { title: "Find the goal", kind: "think", _meta: { claudeCode: { toolName: "Agent" } } },
    { title: "webfetch" },
  ])("%j", (told) =>
    expect(judged(told, { asks: true })).toEqual({ mayRun: false, foreign: [expect.any(String)] }),
  );
});

describe("another tool is refused, and taints only if it runs", () => {
  test.each([
    { title: "mcp__chess__move", rawInput: UP },
    { title: "move (chess MCP Server)" },
    { title: "move", rawInput: { from: "e2", to: "e4" } },
    { title: "weather", rawInput: { city: "Oslo" } },
  ])("%j", (told) => {
    expect(judged(told, { asks: true })).toEqual({ mayRun: false, foreign: [] });
    expect(judged(told, { status: "failed" }).foreign).toEqual([]);
    expect(judged(told).foreign).toEqual([told.title]);
  });

  test("even under a name of forage's, if the log lacks it", () => {
    const sum = { title: "calculator", rawInput: { expression: "1+1" } };
    expect(judged(sum, { served: [] }).foreign).toEqual(["calculator"]);
    expect(judged(sum, { served: [{ tool: "calculator", arguments: sum.rawInput }] }).foreign).toEqual([]);
  });

  test("even beside calls of forage's that were never told", () => {
    expect(judged({ title: "weather" }, { served: [...SERVED, ...SERVED] }).foreign).toEqual(["weather"]);
  });
});

test.each([
  { title: "todowrite", kind: "other" },
  { title: 'Update topic to: "read the map"', kind: "think" },
  { title: "ToolSearch: forage", rawInput: { query: "forage" }, _meta: { toolName: "tool_search" } },
  { title: "x", kind: "execute", rawInput: { server: "codex", tool: "list_mcp_resources", arguments: {} } },
])("bookkeeping does not taint: %j", (told) => expect(judged(told, { served: [] }).foreign).toEqual([]));

test("--tools names a tool or a kind", () => {
  const read = { title: "a.txt", name: "Read_File", kind: "read" };
  expect(judged(read, { asks: true, allowed: ["read_file"] })).toEqual({
    mayRun: true,
    foreign: ["read_file"],
  });
  expect(judged(read, { asks: true, allowed: ["read"] })).toEqual({ mayRun: true, foreign: ["read"] });
  expect(judged(read, { asks: true, allowed: ["edit"] }).mayRun).toBe(false);
});

// Each had 100 tokens in, 40 of them from the cache, and 10 out, 3 of them reasoning.
test.each([
  ["gemini-cli", { inputTokens: 100, outputTokens: 7, thoughtTokens: 3, totalTokens: 107 }],
  ["OpenCode", { inputTokens: 60, outputTokens: 7, thoughtTokens: 3, totalTokens: 110 }],
  ["qwen-code", { inputTokens: 100, outputTokens: 10, thoughtTokens: 3, totalTokens: 110 }],
  ["codex-acp", { inputTokens: 60, outputTokens: 10, thoughtTokens: 3, totalTokens: 110 }],
  ["claude-agent-acp", { inputTokens: 60, outputTokens: 10, totalTokens: 110 }],
])("the tokens of %s are counted once", (name, usage) => {
  const events = new AcpEvents(new AcpCalls([], () => []));
  events.read({ result: { agentInfo: { name } } });
  events.read({ result: { stopReason: "end_turn", usage: { ...usage, cachedReadTokens: 40 } } });
  expect(events.meter.spending).toEqual({ input_tokens: 100, cached_tokens: 40, output_tokens: 10 });
});

test("a request for permission that overtakes a turn's words does not split them", () => {
  const events = new AcpEvents(new AcpCalls([], () => SERVED));
  const toolCall = { toolCallId: "c", title: "mcp__forage__move" };
  events.read(update({ sessionUpdate: "agent_thought_chunk", content: { text: "Hm." } }));
  events.read({ method: "session/request_permission", params: { toolCall } });
  events.read(update({ sessionUpdate: "agent_message_chunk", content: { text: "Up." } }));
  events.read(update({ sessionUpdate: "tool_call", ...toolCall, status: "completed" }));
  expect(events.turns).toMatchObject([{ reasoning: "Hm.", text: "Up.", calls: [{ step: 1 }] }]);
});

test("no message throws, and none makes a count that is not one", () => {
  const junk = (...keys) =>
    fc.record(Object.fromEntries(keys.map((key) => [key, fc.jsonValue({ maxDepth: 2 })])), {
      requiredKeys: [],
    });
  const fields = junk("toolCallId", "title", "kind", "rawInput", "content", "locations", "cost", "_meta");
  const types = fc.constantFrom("tool_call", "tool_call_update", "agent_message_chunk", "usage_update");
  const message = fc.oneof(
    fc
      .tuple(fields, types, fc.constantFrom("completed", "failed", null))
      .map(([rest, sessionUpdate, status]) => update({ ...rest, sessionUpdate, status })),
    junk("toolCall", "update").chain((params) =>
      fc.constantFrom("session/update", "session/request_permission").map((method) => ({ method, params })),
    ),
    junk("stopReason", "usage", "agentInfo", "configOptions", "models", "_meta").map((result) => ({
      result,
    })),
  );
  const holds = (messages) => {
    const events = new AcpEvents(new AcpCalls([], () => SERVED));
    for (const each of messages) events.read(each);
    expect(events.calls.foreignNames.length + events.turns.length).toBeLessThanOrEqual(messages.length);
    for (const count of Object.values(events.meter.spending ?? {})) expect(count).toBeGreaterThanOrEqual(0);
  };
  fc.assert(fc.property(fc.array(message), holds), { seed: 1, numRuns: 300 });
});
