import { describe, expect, test } from "vitest";
import { STRATEGY_SENTENCES } from "../../../src/session/wording.js";
import { serve } from "../../support/client.js";
import { moveCall } from "../../support/mock-model.js";
import { CORRIDOR, PROVIDERS, SOLUTION, table } from "./support.js";

const providers = Object.keys(PROVIDERS);
const thinker = (_, index) => ({ reasoning: `thought-${index}` });
const thoughtsIn = ({ messages }) => [...new Set(messages.flatMap(({ reasoning }) => reasoning))];
const picturesIn = ({ messages }) => messages.flatMap(({ pictures }) => pictures);

describe("--history", () => {
  test.each(providers)("%s is sent the rules, the goal and the last turns, whole", async (provider) => {
    const sum = { name: "calculator", args: { expression: "1" } };
    const script = [{}, {}, { calls: [sum, moveCall("right")] }];
    const flags = { history: "2", memory: "summary", strategy: "exploration" };
    const { play, moves, requests } = await table({ provider, script, flags });
    await play();

    expect(moves()).toEqual(SOLUTION);
    const { system, messages } = requests[4];
    expect(system).toContain(STRATEGY_SENTENCES.exploration);
    expect(messages[0].text).toBe('{"goal":"G"}\nYour earlier turns are left out.');
    expect(messages.slice(1).map(({ role }) => role)).toEqual([
      "assistant",
      "tool",
      "tool",
      "assistant",
      "tool",
    ]);
  });

  test("after a turn with no step, the last observation is still there", async () => {
    const { play, requests } = await table({ script: [{}, { text: "Hmm." }], flags: { history: "1" } });
    await play();
    expect(requests[2].step).toBe(1);
  });
});

describe("--frames", () => {
  const walk = ["turn_right", "forward", "turn_left", "turn_left"];
  const scriptFor = (protocol) => [
    ...walk.map((move) =>
      protocol === "text" ? { text: JSON.stringify({ move }) } : { calls: [moveCall(move)] },
    ),
    { fault: "overflow" },
  ];

  test("every dialect and protocol gets the server's current picture and that many before it", async () => {
    const { raw } = await serve({ maps: [CORRIDOR], args: ["--world", "voxel"] });
    const served = [(await raw("request_next_batch", {})).content[1].data];
    for (const direction of walk) served.push((await raw("move", { direction })).content[1].data);
    expect(new Set(served).size).toBe(served.length);

    const choices = [
      ["0", "all"],
      ["1", "all"],
      [undefined, "all"],
      ["2", "1"],
    ];
    for (const provider of providers) {
      for (const protocol of ["tools", "text"]) {
        for (const [frames, history] of choices) {
          const flags = { world: "voxel", protocol, frames, history };
          const { play, requests, stored } = await table({ provider, script: scriptFor(protocol), flags });
          await play();
          const expected = served.map((_, step) => served.slice(Math.max(0, step - (frames ?? 2)), step + 1));
          expect(requests.map(picturesIn), JSON.stringify({ provider, flags })).toEqual(expected);
          expect(stored()).not.toContain(served[0].slice(0, 12));
        }
      }
    }
  });

  test("after a resume the pictures are drawn again, byte for byte", async () => {
    const script = scriptFor("tools").toSpliced(3, 0, { status: 503 });
    const { play, requests } = await table({ script, flags: { world: "voxel", retries: "0" } });
    await play();
    await play();
    expect(picturesIn(requests[3])).toHaveLength(3);
    expect(requests[4].body).toEqual(requests[3].body);
  });
});

describe("reasoning", () => {
  test.each([
    ["compatible", "tools", false],
    ["openai", "tools", false],
    ["anthropic", "tools", true],
    ["google", "tools", true],
    ...providers.map((provider) => [provider, "text", false]),
  ])("%s under %s: sent back unasked is %s, and asked always", async (provider, protocol, isNeeded) => {
    for (const keepReasoning of [false, true]) {
      const flags = { protocol, keepReasoning };
      const { play, requests, warnings } = await table({ provider, script: thinker, flags });
      await play();
      expect(thoughtsIn(requests[2])).toEqual(keepReasoning || isNeeded ? ["thought-0", "thought-1"] : []);
      expect(warnings.join().includes("must be sent its reasoning")).toBe(isNeeded && !keepReasoning);
    }
  });

  test("a model that binds reasoning to its prefix is sent none once the prefix has changed", async () => {
    const options = {
      provider: "anthropic",
      id: "claude-opus-5-5",
      script: thinker,
      flags: { history: "2" },
    };
    const { play, requests } = await table(options);
    await play();
    expect(requests.map((request) => thoughtsIn(request).length)).toEqual([0, 1, 2, 0, 0]);
  });

  test("<think> in a compatible server's text is reasoning, and does not spoil the move", async () => {
    const script = [{ text: '<think>East, then.</think>\n{"move":"right"}' }];
    const { play, moves, requests } = await table({ script, flags: { protocol: "text" } });
    await play();
    expect(moves()).toEqual(SOLUTION);
    expect(JSON.stringify(requests[1].body)).not.toContain("East");
  });

  test("reasoning that comes when it is off is warned of once, and noted in the log", async () => {
    const { play, warnings } = await table({ script: thinker, flags: { reasoning: "off" } });
    expect((await play()).notes).toMatchObject([{ mark: "reasoned_when_off" }]);
    expect(warnings).toEqual([expect.stringContaining("despite --reasoning off")]);
  });

  const thinking = (thinkingConfig) => ({ generationConfig: { thinkingConfig } });
  test.each([
    ["compatible/m", "off", { reasoning_effort: "none", chat_template_kwargs: { enable_thinking: false } }],
    ["compatible/m", "high", { reasoning_effort: "high" }],
    ["openai/gpt-5.1", "off", { reasoning: { effort: "none" }, store: false }],
    ["openai/gpt-5-mini", "off", { reasoning: { effort: "minimal" } }],
    ["openai/o3", "medium", { reasoning: { effort: "medium" }, include: ["reasoning.encrypted_content"] }],
    ["anthropic/claude-sonnet-4-20250514", "low", { thinking: { type: "enabled", budget_tokens: 1024 } }],
    [
      "anthropic/claude-opus-4-7",
      "low",
      { thinking: { type: "adaptive" }, output_config: { effort: "low" } },
    ],
    ["anthropic/claude-sonnet-5", "off", { thinking: { type: "disabled" } }],
    ["google/gemini-2.5-flash", "off", thinking({ thinkingBudget: 0 })],
    ["google/gemini-2.5-pro", "off", thinking({ thinkingBudget: 128 })],
    ["google/gemini-3-flash", "high", thinking({ thinkingLevel: "high" })],
  ])("%s with --reasoning %s", async (name, reasoning, body) => {
    const [provider, id] = name.split("/");
    const { play, requests } = await table({
      provider,
      id,
      script: [{ fault: "overflow" }],
      flags: { reasoning },
    });
    await play();
    expect(requests[0].body).toMatchObject(body);
  });
});

test.each([
  [{}, true],
  [{ history: "1" }, false],
  [{ world: "voxel", frames: "0" }, true],
])(
  "Anthropic's cache is marked at the rules, and as far as the next request agrees: %o",
  async (flags, isMarked) => {
    const { play, requests } = await table({
      provider: "anthropic",
      flags,
      script: [{}, {}, { fault: "overflow" }],
    });
    await play();
    const { system, messages } = requests[2].body;
    expect(system[0].cache_control).toEqual({ type: "ephemeral" });
    const marked = messages.flatMap(({ content }, index) =>
      content.filter((part) => part.cache_control).map(({ type }) => [index, type]),
    );
    expect(marked).toEqual(isMarked ? [[4, "tool_result"]] : []);
  },
);

test("the decoding flags, the extra body and the prompt file reach the request", async () => {
  const flags = {
    reasoning: "off",
    temperature: "0",
    maxOutputTokens: "64",
    extraBody: '{"top_k":5,"reasoning_effort":null,"chat_template_kwargs":{"terse":true}}',
    promptFile: { name: "p.md", text: "Be brave.\n\nBe quick." },
  };
  const { play, requests } = await table({ flags });
  await play();
  const [{ body, system }] = requests;
  expect(body).toMatchObject({ temperature: 0, max_tokens: 64, top_k: 5 });
  expect(body.chat_template_kwargs).toEqual({ enable_thinking: false, terse: true });
  expect(body).not.toHaveProperty("reasoning_effort");
  expect(system).toMatch(/^Activate.*\n\nBe brave\.\n\nBe quick\.$/);
});

test("under --protocol text, anything but one move object is an invalid action", async () => {
  const wrong = [
    "right",
    "",
    'Going east: {"move":"right"}',
    '```json\n{"move":"right"}\n```',
    '{"move":"right"}{"move":"right"}',
    '{"move":"right","why":"east"}',
    '{"move":"RIGHT"}',
    '{"move":["right"]}',
    '{"move":""}',
  ];
  const script = [
    ...wrong.map((text) => ({ text })),
    { calls: [moveCall("right")] },
    { text: ' { "move": "right" }\n' },
  ];
  const { play, moves, requests } = await table({ script, flags: { protocol: "text" } });
  expect(await play()).toMatchObject({ status: "success" });
  expect(moves()).toEqual([...Array(wrong.length + 1).fill(null), ...SOLUTION]);
  expect(JSON.parse(requests[1].messages.at(-1).text).invalid).toContain('{"move":"up"}');
});
