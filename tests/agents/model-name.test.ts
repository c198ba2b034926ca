import { expect, test } from "vitest";
import { isSameModel } from "../../src/agents/model-name.js";

test.each([
  ["gpt-4.1", "gpt-4.1-2025-04-14"],
  ["gpt-4", "gpt-4-0613"],
  ["claude-sonnet-4-5", "claude-sonnet-4-5-20250929"],
  ["claude-sonnet-4-0", "claude-sonnet-4-20250514"],
  ["claude-sonnet-4-5[1m]", "us.anthropic.claude-sonnet-4-5-20250929-v1:0"],
  ["anthropic/claude-sonnet-4.5", "claude-sonnet-4-5@20250929"],
  ["sonnet", "claude-sonnet-4-5-20250929"],
  ["flash", "gemini-3-flash-preview"],
  ["gemini-flash-latest", "gemini-2.5-flash-preview-09-2025"],
  ["gemini-2.0-flash", "models/gemini-2.0-flash-001"],
  ["mistral-large-latest", "mistral-large-2411"],
  ["openrouter/auto", "openai/gpt-4.1"],
  ["qwen/qwen3-8b:free", "Qwen/Qwen3-8B"],
  ["llama3.2", "llama3.2:latest"],
  ["smol", "smol.gguf"],
  ["qwen3-8b", "/models/Qwen3-8B-Q4_K_M.gguf"],
  ["gpt-4.1", ""],
])("%s is answered by itself as %s", (asked, answered) => {
  expect(isSameModel(asked, answered)).toBe(true);
});

test.each([
  ["gpt-4.1", "gpt-4.1-mini-2025-04-14"],
  ["gpt-4.1-mini", "gpt-4.1"],
  ["gpt-5", "gpt-5.1"],
  ["gpt-4", "gpt-4o"],
  ["claude-opus-4", "claude-opus-4-1-20250805"],
  ["claude-sonnet-4-5", "claude-haiku-4-5"],
  ["opus", "claude-sonnet-4-5"],
  ["gemini-2.5-pro", "gemini-2.5-flash"],
  ["gemini-2.5-flash", "gemini-2.5-flash-lite"],
  ["qwen3:8b", "qwen3:4b"],
  ["gpt-4o-2024-05-13", "gpt-4o-2024-08-06"],
  ["big", "small"],
])("%s is another model than %s", (asked, answered) => {
  expect(isSameModel(asked, answered)).toBe(false);
});
