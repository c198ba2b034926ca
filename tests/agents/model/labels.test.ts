import { describe, expect, test } from "vitest";
import { recorded } from "./server-errors.js";
import { CORRIDOR, PROVIDERS, table } from "./support.js";

const HALL = { ...CORRIDOR, rows: [".".repeat(21)], tasks: { G: { at: [20, 0] } }, budget: 20 };
const withFields = (fields) => ({ edit: (body) => Object.assign(body, fields) });
const usage = (input, cached = 0) => ({ usage: { input, cached, output: 7 } });

/** A server's count of a request: a token for three characters, and 200 for a picture. */
const tokensIn = ({ system, messages }) =>
  messages.reduce(
    (sum, { text, calls, pictures }) =>
      sum + Math.ceil(text.length / 3) + 15 * calls.length + 200 * pictures.length,
    Math.ceil(system.length / 3),
  );

describe("prompt_truncated", () => {
  test.each([
    ["ollama-truncated", "ctx800", ["prompt_truncated"]],
    ["ollama-truncated-at-once", "ctx256", ["prompt_truncated"]],
    ["ollama-room", "tools135", []],
    ["llama-context-fills", "model.gguf", []],
  ])("as recorded in %s", async (name, id, marks) => {
    const script = [...recorded(name), { fault: "overflow" }];
    const { play, warnings } = await table({ id, script, map: HALL });
    expect((await play()).marks).toEqual(marks);
    expect(warnings).toEqual(marks.map(() => expect.stringContaining("OLLAMA_CONTEXT_LENGTH")));
  });

  test.each([
    ["stalls", (step) => [1480, 1515, 1518][step] ?? 1518],
    ["is halved now and then", (step) => 900 + (step % 8) * 60],
  ])("is marked when the count %s", async (_, count) => {
    const { play } = await table({ script: ({ step }) => usage(count(step)), map: HALL });
    expect(await play()).toMatchObject({ status: "success", marks: ["prompt_truncated"] });
  });

  test.each([
    [4096, []],
    [1200, ["prompt_truncated"]],
  ])("in the voxel world, on an Ollama with a context of %s, gives %j", async (context, marks) => {
    const script = (request) => ({
      ...usage(Math.min(context, tokensIn(request))),
      ...withFields({ system_fingerprint: "fp_ollama" }),
    });
    const { play } = await table({ script, map: HALL, flags: { world: "voxel" } });
    expect((await play()).marks).toEqual(marks);
  });

  const counted = (request) => usage(tokensIn(request));
  const uncachedOnly = ({ system, messages }) =>
    usage(tokensIn({ system: messages.length > 1 ? "" : system, messages: messages.slice(-2) }));
  test.each([
    ["--history", counted, { history: "2" }],
    ["--history with a summary", counted, { history: "1", memory: "summary" }],
    [
      "dropped pictures",
      (request) => usage(tokensIn(request) + (request.step % 2) * 300),
      { world: "voxel", frames: "0" },
    ],
    ["a count that leaves out what was cached", uncachedOnly, { memory: "summary" }],
    ["a count that is always the same", () => usage(1000), {}],
    [
      "a router's providers",
      ({ step }) => ({
        ...usage(900 + 50 * step - (step % 2) * 200),
        ...withFields({ provider: `p${step % 2}` }),
      }),
      {},
    ],
  ])("is not marked for %s", async (_, script, flags) => {
    const { play } = await table({ script, flags, map: HALL });
    expect((await play()).marks).toEqual([]);
  });

  test.each(Object.keys(PROVIDERS))("is not marked for %s's prompt cache", async (provider) => {
    const script = (request) => usage(tokensIn(request), request.step > 0 ? tokensIn(request) - 300 : 0);
    const { play } = await table({ provider, script, map: HALL });
    expect((await play()).marks).toEqual([]);
  });
});

describe("the model that answers", () => {
  test.each(Object.keys(PROVIDERS))("%s is named, and marked only if it is another", async (provider) => {
    const field = provider === "google" ? "modelVersion" : "model";
    const dated = `${PROVIDERS[provider].id}-2026-01-15`;
    const same = await table({ provider, script: () => withFields({ [field]: dated }) });
    expect(await same.play()).toMatchObject({ models: [dated], marks: [] });

    const other = await table({
      provider,
      script: ({ step }) => withFields({ [field]: step < 2 ? dated : "tiny" }),
    });
    expect(await other.play()).toMatchObject({ models: [dated, "tiny"], marks: ["other_model"] });
    expect(other.warnings).toContainEqual(expect.stringContaining('was answered by "tiny"'));
  });
});

const details = (reasoning_tokens) => ({ completion_tokens_details: { reasoning_tokens } });
test.each([
  ["beside the completion, as xAI does", { completion_tokens: 2, total_tokens: 331, ...details(317) }, 319],
  ["beside a longer completion", { completion_tokens: 40, total_tokens: 62, ...details(10) }, 50],
  ["beside it, with no total", { completion_tokens: 2, ...details(317) }, 319],
  ["only in the total", { completion_tokens: 2, total_tokens: 331 }, 319],
  ["within it, as OpenAI does", { completion_tokens: 319, total_tokens: 331, ...details(317) }, 319],
  ["within it, with no total", { completion_tokens: 319, ...details(317) }, 319],
])("reasoning tokens are counted once when reported %s", async (_, reported, output_tokens) => {
  const script = [withFields({ usage: { prompt_tokens: 12, ...reported } }), { fault: "overflow" }];
  const { play } = await table({ script });
  expect((await play()).usage).toMatchObject({ input_tokens: 12, output_tokens });
});
