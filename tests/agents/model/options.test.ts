import { expect, onTestFinished, test, vi } from "vitest";
import { createModelAgent } from "../../../src/agents/model/model-agent.js";
import { readPromptFile } from "../../../src/conditions/prompt-file.js";
import { resolveSetup } from "../../../src/session/setup.js";
import { scratchFile } from "../../support/files.js";
import { KEY, PROVIDERS, table } from "./support.js";

const agentOf = (flags = {}, name = "compatible/m") =>
  createModelAgent(name, flags, resolveSetup(flags).condition);
const conditionOf = (flags) => JSON.stringify(agentOf(flags).settings);

test("every flag that could move a result makes a condition of its own", () => {
  const variants = [
    {},
    { reasoning: "off" },
    { keepReasoning: true },
    { temperature: "0" },
    { maxOutputTokens: "9" },
    { extraBody: '{"top_p":0.5}' },
    { extraBody: '{"grammar":"aaaaaaaaaaaaaaaaaaaaaaaa"}' },
    { extraBody: '{"grammar":"bbbbbbbbbbbbbbbbbbbbbbbb"}' },
    { promptFile: { name: "p.md", text: "One" } },
    { promptFile: { name: "p.md", text: "Two" } },
    { history: "3" },
    { protocol: "text" },
    { timeout: "5" },
    { maxCalls: "5" },
    { world: "voxel" },
    { world: "voxel", frames: "1" },
  ];
  expect(new Set(variants.map(conditionOf)).size).toBe(variants.length);
});

test("the same settings, however they are given, are one condition", () => {
  const utf16 = Buffer.from("\uFEFFGo\r\n\r\non\r\n", "utf16le");
  for (const [one, other] of [
    [{}, { history: "ALL", protocol: "tools", frames: "0", retries: "1", baseUrl: "http://127.0.0.1:1" }],
    [{ temperature: "0.5" }, { temperature: ".50" }],
    [{ preset: "paper" }, { protocol: "text" }],
    [{ preset: "paper", protocol: "tools" }, {}],
    [{ extraBody: '{"a":1,"api_key":"old"}' }, { extraBody: '{ "api_key": "new", "a": 1 }' }],
    [
      { promptFile: { name: "p.md", text: "Go\n\non" } },
      { promptFile: readPromptFile(scratchFile("b.md", utf16)) },
    ],
  ]) {
    expect(conditionOf(one)).toBe(conditionOf(other));
  }
});

test.each([
  [{ reasoning: "hihg" }, 'Did you mean "high"?'],
  [{ history: "0" }, "--history cannot be"],
  [{ frames: "3" }, "--frames cannot be"],
  [{ temperature: "warm" }, "--temperature cannot be"],
  [{ extraBody: "[]" }, "must be one JSON object"],
  [{ extraBody: `{"key":${KEY}}` }, /^(?!.*test-key).*JSON object/],
  [{ extraBody: '{"model":"other"}' }, 'cannot set "model"'],
])("%o is refused", (flags, message) => {
  expect(() => agentOf(flags)).toThrow(message);
});

test.each([
  [" \n", "is empty"],
  [Buffer.from("café", "latin1"), "is not UTF-8"],
  ["x\n".repeat(130_000), "limit of 250,000"],
])("a prompt file that cannot be used is refused (%#)", (content, message) => {
  expect(() => readPromptFile(scratchFile("prompt.txt", content))).toThrow(message);
});

test("a missing id, provider, key or URL is found before anything is sent", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  expect(() => agentOf({}, "gpt-4.1")).toThrow("model:PROVIDER/ID");
  expect(() => agentOf({}, "antropic/x")).toThrow('Did you mean "anthropic"?');
  await expect(agentOf().check()).rejects.toThrow("needs --base-url");
  await expect(agentOf({ baseUrl: "localhost:8000" }).check()).rejects.toThrow("starts with http://");
  vi.stubEnv("OPENAI_API_KEY", " ");
  await expect(agentOf({}, "openai/x").check()).rejects.toThrow("Set OPENAI_API_KEY.");
  vi.stubEnv("OPENAI_API_KEY", "two\nlines");
  await expect(agentOf({}, "openai/x").check()).rejects.toThrow("holds a line break");
});

test.each([
  ["openai", "OPENAI_BASE_URL", "/v1/"],
  ["anthropic", "ANTHROPIC_BASE_URL", ""],
  ["google", "GOOGLE_GEMINI_BASE_URL", ""],
])("%s follows %s", async (provider, variable, path) => {
  const { play, mock, requests } = await table({ provider, script: [{ fault: "overflow" }] });
  vi.stubEnv(variable, `${mock.origin}${path}`);
  await play({ baseUrl: undefined });
  expect(requests).toMatchObject([{ model: PROVIDERS[provider].id }]);
});
