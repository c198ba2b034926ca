import { expect, test } from "vitest";
import { corridor, heldTo, play } from "./support/play.js";
import { startLlama, WITH_TOOLS } from "./support/servers.js";

const MUST_CALL = ["--extra-body", '{"tool_choice":"required"}'];

test("a model's tool calls are played, until its context is full", async () => {
  const llama = await startLlama([...WITH_TOOLS, "--ctx-size", 512, "--parallel", 1]);
  const { code, stderr, rows, answers } = await play(llama, [corridor(20)], MUST_CALL, {
    recording: "llama-context-fills",
  });
  expect(code, stderr).toBe(0);
  const calls = answers.slice(0, -1).flatMap(({ body }) => body.choices[0].message.tool_calls);
  expect(calls.length).toBeGreaterThan(1);
  expect(rows).toMatchObject([{ success: false, failure: "context_overflow", steps: calls.length }]);
});

test("a prompt longer than the context is context_overflow", async () => {
  const llama = await startLlama([...WITH_TOOLS, "--ctx-size", 256, "--parallel", 1]);
  const { rows, answers } = await play(llama, [corridor(2)], [], { recording: "llama-overflow" });
  expect(answers).toMatchObject([{ status: 400 }]);
  expect(rows).toMatchObject([{ failure: "context_overflow", steps: 0 }]);
});

test("--jobs 4 on a small shared cache fails no episode that passes alone", async () => {
  const maps = ["A", "B", "C", "D"].map((goal) => corridor(2, goal));
  const flags = ["--protocol", "text", ...heldTo({ move: { const: "right" } })];
  const walk = async (jobs, options) => {
    const llama = await startLlama(["--ctx-size", 512, "--parallel", 4, "--kv-unified"]);
    return play(llama, maps, [...flags, "--jobs", jobs], options);
  };
  const outcomes = ({ rows }) =>
    rows.map(({ success, steps, failure, fault }) => ({ success, steps, failure, fault }));
  const refusals = ({ answers }) => answers.flatMap(({ body }) => body.error?.message ?? []);

  const alone = await walk("1");
  expect(refusals(alone)).toEqual([]);
  expect(outcomes(alone)).toEqual(Array(4).fill({ success: true, steps: 2 }));

  const together = await walk("4", { recording: "llama-shared-cache-full" });
  expect(refusals(together)).toContain("Context size has been exceeded.");
  expect(outcomes(together)).toEqual(outcomes(alone));
  expect(together.code, together.stderr).toBe(0);
});
