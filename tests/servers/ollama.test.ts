import { expect, test } from "vitest";
import { corridor, heldTo, objectOf, play } from "./support/play.js";
import { startOllama } from "./support/servers.js";

const STEPS = 7;
const GO_RIGHT = heldTo({ name: { const: "move" }, arguments: objectOf({ direction: { const: "right" } }) });

async function walk(context, recording) {
  const ollama = await startOllama({ env: { OLLAMA_CONTEXT_LENGTH: context } });
  const result = await play(ollama, [corridor(STEPS)], GO_RIGHT, { recording });
  expect(result.code, result.stderr).toBe(0);
  expect(result.rows).toMatchObject([{ success: true, steps: STEPS, models: ["smol"] }]);
  expect(result.answers.map(({ body }) => body.choices[0].finish_reason)).toEqual(
    Array(STEPS).fill("tool_calls"),
  );
  return { ...result, counts: result.answers.map(({ body }) => body.usage.prompt_tokens) };
}

test("with room, a model wins by tool calls, and its row has no mark", async () => {
  const { rows, counts, stderr } = await walk("2048", "ollama-room");
  expect(counts.at(-1)).toBeGreaterThan(512);
  expect(rows[0].marks).toBeUndefined();
  expect(rows[0].input_tokens).toBe(counts.reduce((sum, count) => sum + count));
  expect(stderr).not.toContain("warning");
});

test("a context too small gives prompt_truncated, and the warning names the fix", async () => {
  const { rows, counts, stderr } = await walk("512", "ollama-truncated");
  expect(Math.max(...counts)).toBeLessThanOrEqual(512);
  expect(rows[0].marks).toEqual(["prompt_truncated"]);
  expect(stderr).toContain("OLLAMA_CONTEXT_LENGTH");
});
