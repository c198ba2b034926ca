import { describe, expect, test } from "vitest";
import { moveCall } from "../../support/mock-model.js";
import { SOLUTION, table } from "./support.js";

const NO_RETRY = { retries: "0" };
const refusal = (message) => ({ status: 400, message });
const ownMessages = ({ body }) => body.messages.filter(({ role }) => role === "assistant");
const inMessage = (fields) => (body) => Object.assign(body.choices[0].message, fields);

/** A server that refuses the requests for which `flawOf` has words, and otherwise answers with `answer`. */
async function strict(flawOf, { answer = () => ({}), flags = {}, ...options } = {}) {
  let refusals = 0;
  const script = (request, index) => {
    const flaw = flawOf(request);
    if (flaw) refusals += 1;
    return flaw ? refusal(flaw) : answer(request, index);
  };
  const played = await table({ ...options, script, flags: { ...NO_RETRY, ...flags } });
  const ending = await played.play();
  return { ...played, ending, refusals, last: played.requests.at(-1) };
}

describe("reasoning", () => {
  test.each([
    ["DeepSeek", "The `reasoning_content` in the thinking mode must be passed back to the API."],
    [
      "Kimi",
      "thinking is enabled but reasoning_content is missing in assistant tool call message at index 2",
    ],
  ])("goes back to %s, which asks for it", async (_, words) => {
    const { ending, refusals, last, warnings } = await strict(
      (request) => ownMessages(request).some((message) => !message.reasoning_content) && words,
      { answer: ({ step }) => ({ reasoning: step === 2 ? undefined : `thought-${step}` }) },
    );
    expect([ending.status, refusals]).toEqual(["success", 1]);
    expect(ownMessages(last).map((message) => message.reasoning_content)).toEqual([
      "thought-0",
      "thought-1",
      " ",
      "thought-3",
    ]);
    expect(warnings).toEqual([expect.stringContaining("must be sent its reasoning back")]);
  });

  const UNSIGNED = "Function call is missing a thought_signature in functionCall parts.";

  test("Gemini's signature goes back through Google's compatible API", async () => {
    const extra_content = { google: { thought_signature: "signed" } };
    const { ending, refusals } = await strict(
      (request) =>
        ownMessages(request).some(
          ({ tool_calls }) => tool_calls[0].extra_content?.google.thought_signature !== "signed",
        ) && UNSIGNED,
      {
        answer: () => ({
          edit: (body) => Object.assign(body.choices[0].message.tool_calls[0], { extra_content }),
        }),
      },
    );
    expect([ending.status, refusals]).toEqual(["success", 0]);
  });

  test("Gemini's signature goes back through OpenRouter", async () => {
    const reasoning_details = [{ type: "reasoning.encrypted", data: "signed" }];
    const { ending, refusals } = await strict(
      (request) =>
        ownMessages(request).some((message) => message.reasoning_details?.[0].data !== "signed") && UNSIGNED,
      { answer: () => ({ edit: inMessage({ reasoning_details }) }) },
    );
    expect([ending.status, refusals]).toEqual(["success", 1]);
  });

  test.each([
    [[], ["reasoning_content", "reasoning"], []],
    [["reasoning_content"], ["reasoning"], []],
    [["reasoning"], ["reasoning_content"], []],
    [["reasoning", "reasoning_content"], [], ["setting_dropped"]],
  ])("--keep-reasoning, to a server that refuses %j, sends %j", async (refused, sent, marks) => {
    const { ending, last } = await strict(
      (request) => {
        const field = refused.find((name) => ownMessages(request).some((message) => name in message));
        return (
          field &&
          `'messages.2' : for 'role:assistant' the following must be satisfied[('messages.2' : property '${field}' is unsupported)]`
        );
      },
      { answer: () => ({ edit: inMessage({ reasoning: "East." }) }), flags: { keepReasoning: true } },
    );
    expect(ending).toMatchObject({ status: "success", marks });
    const [message] = ownMessages(last);
    expect(Object.keys(message).filter((field) => message[field] === "East.")).toEqual(sent);
  });
});

describe("a history", () => {
  const repeatedIdIn = ({ messages }) => {
    const ids = messages.flatMap(({ calls }) => calls);
    return new Set(ids).size < ids.length && "Duplicate value for 'tool_call_id' of call_0 in message[3]";
  };
  const callsOf = (...moves) => ({ calls: moves.map((move) => ({ ...moveCall(move), id: "call_0" })) });

  test.each(["compatible", "openai", "anthropic"])("to %s has no id twice in a turn", async (provider) => {
    const answer = ({ step }) => (step === 0 ? callsOf("right", "right") : {});
    const { moves, refusals } = await strict(repeatedIdIn, { provider, answer });
    expect([moves(), refusals]).toEqual([SOLUTION, 0]);
  });

  test("has no id twice at all, once a server has refused that", async () => {
    const { moves, refusals } = await strict(repeatedIdIn, { answer: ({ step }) => callsOf(SOLUTION[step]) });
    expect([moves(), refusals]).toEqual([SOLUTION, 1]);
  });

  test("has no picture straight after a result, once Mistral has refused that", async () => {
    const { ending, refusals, last } = await strict(
      ({ messages }) =>
        /tool,user/.test(messages.map(({ role }) => role).join()) &&
        "Unexpected role 'user' after role 'tool'",
      { flags: { world: "voxel" } },
    );
    expect([ending.reason, refusals]).toEqual(["played_out", 1]);
    expect(last.messages.flatMap(({ pictures }) => pictures)).toHaveLength(3);
  });

  test("that a server refuses in every form is a fault, after one try of each", async () => {
    const { ending, refusals } = await strict(() => "Unexpected role 'user' after role 'tool'");
    expect([ending.reason, refusals]).toEqual(["refused", 2]);
  });
});

describe("--reasoning", () => {
  const levelOf = ({ body }) => body.generationConfig.thinkingConfig.thinkingLevel;
  const NO_MINIMAL =
    "Thinking level MINIMAL is not supported for this model. Please retry with other thinking level.";

  test.each([
    ["gemini-3.7-flash", 0],
    ["gemini-flash-latest", 1],
  ])("off gives %s its lowest level, and a mark", async (id, expected) => {
    const options = { provider: "google", id, flags: { reasoning: "off" } };
    const { ending, refusals, last } = await strict(
      (request) => levelOf(request) === "minimal" && NO_MINIMAL,
      options,
    );
    expect(ending).toMatchObject({ status: "success", marks: ["reasoned_when_off"] });
    expect([levelOf(last), refusals]).toEqual(["low", expected]);
  });

  test("off gives no mark where the model takes minimal, or writes only empty tags", async () => {
    const gemini = await strict(() => false, { provider: "google", flags: { reasoning: "off" } });
    expect([levelOf(gemini.last), gemini.ending.marks]).toEqual(["minimal", []]);
    const answer = ({ step }) => ({ text: `<think>\n\n</think>{"move":"${SOLUTION[step]}"}` });
    const qwen = await strict(() => false, { answer, flags: { reasoning: "off", protocol: "text" } });
    expect(qwen.ending).toMatchObject({ status: "success", marks: [] });
  });

  test.each([
    ["high", [], "high", []],
    ["off", [], "none", []],
    ["off", ["none"], "minimal", []],
    ["off", ["none", "minimal"], "low", ["reasoned_when_off"]],
  ])("%s reaches an Azure deployment that lacks %j as %s", async (reasoning, lacking, effort, marks) => {
    const { ending, last } = await strict(
      ({ body }) =>
        lacking.includes(body.reasoning.effort) &&
        `Unsupported value: '${body.reasoning.effort}' is not supported with this model.`,
      { provider: "openai", id: "evals-west", flags: { reasoning } },
    );
    expect([last.body.reasoning.effort, ending.marks]).toEqual([effort, marks]);
  });

  test("off is left out for a deployment that never reasons", async () => {
    const { ending } = await strict(
      ({ body }) =>
        body.reasoning && "Unsupported parameter: 'reasoning.effort' is not supported with this model.",
      { provider: "openai", id: "evals-west", flags: { reasoning: "off" } },
    );
    expect(ending).toMatchObject({ status: "success", marks: [] });
  });

  test("that the SDK drops is marked", async () => {
    const { ending } = await strict(() => false, {
      provider: "openai",
      id: "gpt-4.1",
      flags: { reasoning: "high" },
    });
    expect(ending.marks).toEqual(["setting_dropped"]);
  });

  test.each([
    ["claude-sonnet-4-5", "low", true],
    ["claude-sonnet-4-5", "off", false],
    ["claude-opus-4-7", "low", false],
  ])("for %s at %s asks for interleaved thinking: %s", async (id, reasoning, isAsked) => {
    const { last } = await strict(() => false, { provider: "anthropic", id, flags: { reasoning } });
    expect(/interleaved-thinking-2025-05-14/.test(last.headers["anthropic-beta"])).toBe(isAsked);
  });
});
