import { describe, expect, test } from "vitest";
import { corridor, heldTo, play, record } from "./support/play.js";
import { modelfileWith, startLlama, startOllama, WITH_TOOLS } from "./support/servers.js";

const MAPS = [corridor(2)];
const VOXEL = ["--world", "voxel", "--protocol", "text", ...heldTo({ move: { const: "turn_left" } })];
const SMALL = ["--ctx-size", 1024, "--parallel", 1];

describe("a set-up under which no episode can work stops the run", () => {
  test.each([
    ["llama-no-images", () => startLlama(SMALL), { flags: VOXEL }, "takes pictures"],
    ["llama-no-jinja", () => startLlama([...SMALL, "--no-jinja"]), {}, "--jinja"],
    ["ollama-no-images", () => startOllama(), { flags: VOXEL }, "takes no pictures"],
    ["ollama-no-tools", () => startOllama({ modelfile: "" }), {}, "--protocol text"],
    ["ollama-unknown-model", () => startOllama(), { model: "nosuch" }, "Check the model's id"],
  ])("%s", async (recording, start, { flags, model }, fix) => {
    const { code, stderr } = await play(await start(), MAPS, flags, { recording, model });
    expect(stderr).toContain(fix);
    expect(code).toBe(2);
  });
});

describe("what a server drops with no error", () => {
  test("llama.cpp, the tools, under a template with no place for them", async () => {
    const flags = ["--extra-body", '{"stop":["."," "]}'];
    const { rows, stderr } = await play(await startLlama(SMALL), MAPS, flags, {
      recording: "llama-no-tools",
    });
    expect(rows).toMatchObject([{ failure: "no_action" }]);
    expect(stderr).toContain("--protocol text");
  });

  test("Ollama, most of a first prompt that does not fit", async () => {
    const ollama = await startOllama({ env: { OLLAMA_CONTEXT_LENGTH: "256" } });
    const flags = ["--protocol", "text", "--memory", "summary", ...heldTo({ move: { const: "right" } })];
    const { rows } = await play(ollama, MAPS, flags, { recording: "ollama-truncated-at-once" });
    expect(rows).toMatchObject([{ marks: ["prompt_truncated"] }]);
  });
});

test.each([
  ["ollama-bad-call-json", "qwen3", '{"name": "move", "arguments": {"direction": right}}'],
  ["ollama-bad-call-xml", "qwen3-coder", "<function=move><parameter=direction>right</function>"],
])("%s: calls that the server cannot parse are the model's failure", async (recording, parser, call) => {
  const modelfile = `PARSER ${parser}\n${modelfileWith(`<tool_call>${call}</tool_call>`)}`;
  const { rows, answers, stderr } = await play(await startOllama({ modelfile }), MAPS, [], { recording });
  expect(answers[0].status).toBe(500);
  expect(stderr).toContain("wrote a call that its server cannot parse");
  // After a few such calls, the model may stop calling at all.
  expect(rows).toMatchObject([{ failure: expect.stringMatching(/^(malformed_call|no_action)$/), steps: 0 }]);
});

test("llama.cpp's answers to broken calls, which forage's own requests cannot bring about", async () => {
  const llama = await startLlama([...WITH_TOOLS, ...SMALL]);
  const parameters = {
    type: "object",
    properties: { direction: { type: "string" } },
    required: ["direction"],
  };
  const ask = async (recording, messages, more) => {
    const answer = await llama.ask({
      tools: [{ type: "function", function: { name: "move", parameters } }],
      messages: [{ role: "system", content: "Play." }, { role: "user", content: '{"step":1}' }, ...messages],
      ...{ temperature: 0, max_tokens: 40, ...more },
    });
    record(recording, llama, [answer]);
    return answer.body;
  };

  const prefilled = await ask("llama-bad-call", [
    { role: "assistant", content: '<tool_call>\n{"name": move' },
  ]);
  expect(prefilled.error.message).toMatch(/^Failed to parse input at pos/);

  const history = await ask("llama-bad-history", [
    {
      role: "assistant",
      tool_calls: [{ id: "a", type: "function", function: { name: "move", arguments: "{" } }],
    },
    { role: "tool", tool_call_id: "a", content: "No." },
  ]);
  expect(history.error.message).toMatch(/^Failed to parse tool call arguments/);

  const half = await ask("llama-half-call", [], { tool_choice: "required", stop: ["direction"] });
  expect(half.choices).toMatchObject([
    { finish_reason: "tool_calls", message: { tool_calls: [{ function: { arguments: '{"' } }] } },
  ]);
});
