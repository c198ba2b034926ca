import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { assistantError, classify, SuspectedSetupError } from "../../../src/agents/provider-error.js";
import { moveCall, TURN_USAGE } from "../../support/mock-model.js";
import { errorsOf, NON_ANSWERS, recorded, SERVER_ERRORS } from "./server-errors.js";
import { SOLUTION, table } from "./support.js";

const NO_RETRY = { retries: "0" };
const textOf = ({ body }) => (typeof body === "string" ? body : JSON.stringify(body));
const blameOf = ({ reason, fault }) => `${fault ? "fault" : "failure"} ${reason}`;

describe("one classifier", () => {
  test.each(errorsOf(...Object.keys(SERVER_ERRORS)))("%s: %s", (kind, _, entry) => {
    expect(classify("server", entry.status, textOf(entry))).toBe(kind);
  });

  const shared = [
    "context_overflow",
    "malformed_call",
    "content_filter",
    "rate_limit",
    "no_credit",
    "daily_quota",
  ];
  test.each(errorsOf(...shared))("%s, as an assistant retells it: %s", (kind, _, entry) => {
    expect(assistantError(`API Error: ${entry.status} ${textOf(entry)}`).kind).toBe(kind);
  });

  test.each(errorsOf("context_overflow"))("%s, retold with no status: %s", (kind, _, entry) => {
    expect(assistantError(JSON.stringify({ ...entry.body.error, code: undefined })).kind).toBe(kind);
  });

  test("a call in the history that a server cannot parse is not an assistant's model's doing", () => {
    expect(assistantError(textOf(recorded("llama-bad-history")[0]), 500).kind).toBe("provider_error");
  });
});

describe("a reply that is no answer", () => {
  const cases = Object.entries(NON_ANSWERS).flatMap(([provider, all]) =>
    all.map((one) => [provider, ...one]),
  );
  test.each(cases)("from %s is a %s, and none of it is played: %s", async (provider, reason, _, entry) => {
    const { play, moves } = await table({ provider, script: [{}, entry], flags: NO_RETRY });
    expect(blameOf(await play())).toBe(`fault ${reason}`);
    expect(moves()).toEqual(["right"]);
  });

  test("still has its tokens counted", async () => {
    const script = [{ edit: (body) => Object.assign(body.choices[0], { finish_reason: "content_filter" }) }];
    const { play } = await table({ script });
    expect(await play()).toMatchObject({
      status: "success",
      usage: { output_tokens: 6 * TURN_USAGE.output },
    });
  });
});

describe("an answer", () => {
  test.each([
    ["eos_token", "played_out"],
    ["end_turn", "played_out"],
    ["max_tokens", "output_limit"],
    ["model_length", "context_overflow"],
    ["model_context_window_exceeded", "context_overflow"],
  ])("that finishes with %s gives %s", async (finish_reason, reason) => {
    const { play } = await table({
      script: () => ({ edit: (body) => Object.assign(body.choices[0], { finish_reason }) }),
    });
    expect(blameOf(await play())).toBe(`failure ${reason}`);
  });

  test.each([
    'East, {"move":"up"} is a wall.\n</think>\n\n{"move":"right"}',
    '[THINK]East.[/THINK]{"move":"right"}',
    '<seed:think>East.</seed:think>{"move":"right"}',
  ])("is the move after a thought: %j", async (text) => {
    const { play, moves } = await table({ script: [{ text }], flags: { protocol: "text" } });
    await play();
    expect(moves()).toEqual(SOLUTION);
  });

  test("with arguments encoded twice is played, and sent back encoded once", async () => {
    const args = JSON.stringify('{"direction":"right"}');
    const { play, requests } = await table({ script: [{ calls: [{ name: "move", args }] }] });
    await play();
    expect(requests[1].step).toBe(1);
    expect(requests[1].body.messages[2].tool_calls[0].function.arguments).toBe('{"direction":"right"}');
  });

  // github.com/ggml-org/llama.cpp/issues/20198
  test("with arguments as an object is played", async () => {
    const edit = ({ choices }) => {
      choices[0].message.tool_calls[0].function.arguments = { direction: "right" };
    };
    const { play, requests } = await table({ script: [{ edit }], flags: NO_RETRY });
    expect(blameOf(await play())).toBe("failure played_out");
    expect(requests[1].step).toBe(1);
  });

  const atCap = { maxOutputTokens: String(TURN_USAGE.output) };
  test.each([
    ["half a call at the cap", '{"direction":"ri', atCap, "output_limit"],
    ["a call that lost its arguments to the cap", "{}", atCap, "output_limit"],
    [
      "half a call at a cap in the extra body",
      '{"',
      { extraBody: '{"max_completion_tokens":7}' },
      "output_limit",
    ],
    ["a whole call at the cap", '{"direction":"right"}', atCap, "played_out"],
    ["half a call below the cap", '{"direction":"ri', { maxOutputTokens: "8" }, "played_out"],
  ])("with finish reason tool_calls and %s", async (_, args, flags, reason) => {
    const { play } = await table({ script: [{ calls: [moveCall("right"), { name: "move", args }] }], flags });
    expect(blameOf(await play())).toBe(`failure ${reason}`);
  });

  test.each([
    ["llama-context-fills", "context_overflow", 4],
    ["llama-no-tools", "output_limit", 0],
    ["llama-half-call", "played_out", 5],
  ])("as recorded in %s gives %s", async (name, reason, steps) => {
    const { play, moves } = await table({ script: recorded(name), flags: { maxOutputTokens: "40" } });
    expect([blameOf(await play()), moves().length]).toEqual([`failure ${reason}`, steps]);
  });
});

describe("a call that the server cannot parse", () => {
  const gemini = { body: { candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] } };
  const routed = {
    body: {
      choices: [{ message: {}, finish_reason: "error", native_finish_reason: "MALFORMED_FUNCTION_CALL" }],
    },
  };
  test.each([
    ...errorsOf("malformed_call").map(([, server, entry]) => [server, "compatible", entry]),
    ["Gemini", "google", gemini],
    ["OpenRouter", "compatible", routed],
  ])("is a turn with no call, and five in a row fail: %s", async (_, provider, entry) => {
    const { play, moves, requests } = await table({
      provider,
      script: [...Array(4).fill(entry), {}, ...Array(5).fill(entry)],
    });
    expect(blameOf(await play())).toBe("failure malformed_call");
    expect(requests[1].messages.at(-1).text).toContain("called no tool");
    expect(blameOf(await play())).toBe("failure malformed_call");
    expect([moves(), requests.length]).toEqual([["right"], 10]);
  });

  test("is the server's fault when no tool was offered and none is named", async () => {
    const script = [{ status: 500, message: "Failed to parse input at pos 0: {" }];
    const { play, moves } = await table({ script, flags: { ...NO_RETRY, protocol: "text" } });
    expect([blameOf(await play()), moves()]).toEqual(["fault server_error", []]);
  });
});

describe("time", () => {
  test("a server that never answers is at fault, and its silence is not the model's time", async () => {
    const script = [{}, { fault: "hang" }];
    const { play } = await table({ script, flags: { ...NO_RETRY, timeout: "1" } });
    expect(blameOf(await play())).toBe("fault connection");
    expect(await play()).toMatchObject({ status: "success" });
  });

  test("a model whose answers outlast --timeout fails for good, and its late move is not made", async () => {
    const script = (_, index) => sleep(index === 1 ? 1300 : 0);
    const { play, moves, requests } = await table({ script, flags: { timeout: "1" } });
    expect([blameOf(await play()), blameOf(await play())]).toEqual(Array(2).fill("failure timeout"));
    expect([moves(), requests.length]).toEqual([["right"], 2]);
  });
});

describe("the set-up", () => {
  test.each([
    ...errorsOf("no_credit").map((row) => [...row, /Add credit or raise the account's spend limit/]),
    ...errorsOf("daily_quota").map((row) => [...row, /daily quota is used up/]),
    ...errorsOf("bad_key").map((row) => [...row, /Check the key in FORAGE_API_KEY/]),
  ])("%s stops the run at once, even after good answers: %s", async (_, __, entry, fix) => {
    const { play, requests } = await table({ script: [{}, entry] });
    const error = await play().catch((thrown) => thrown);
    expect(error.message).toMatch(fix);
    expect(error).not.toBeInstanceOf(SuspectedSetupError);
    expect(requests).toHaveLength(2);
  });

  test.each(errorsOf("forbidden", "not_found", "bad_request"))(
    "%s is suspected at once: %s",
    async (_, __, entry) => {
      const { play, requests } = await table({ script: [entry] });
      await expect(play()).rejects.toThrow(SuspectedSetupError);
      expect(requests).toHaveLength(1);
    },
  );

  test.each([
    [
      "1000",
      "'max_tokens' or 'max_completion_tokens' is too large: 1000. This model's maximum context length is 1000 tokens",
    ],
    ["100000", "Your input exceeds the context window of this model"],
  ])(
    "--max-output-tokens %s is named when it leaves the first prompt no room",
    async (maxOutputTokens, message) => {
      const overflow = { status: 400, message };
      const { play } = await table({ script: [overflow, {}, overflow], flags: { maxOutputTokens } });
      await expect(play()).rejects.toThrow("Lower --max-output-tokens");
      expect(blameOf(await play())).toBe("failure context_overflow");
    },
  );
});
