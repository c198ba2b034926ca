import { describe, expect, test } from "vitest";
import { recorded } from "./server-errors.js";
import { table } from "./support.js";

describe("an answer that is cut off at 768 tokens in all, 17 of them its own", () => {
  const { body } = recorded("llama-context-fills").at(-1);

  test.each([
    ["by llama.cpp, with no cap", {}, {}, "context_overflow"],
    ["by llama.cpp, at the cap", {}, { maxOutputTokens: "17" }, "output_limit"],
    [
      "by a server that may have a cap of its own",
      { system_fingerprint: "fp_44709d6fcb" },
      {},
      "output_limit",
    ],
  ])("%s", async (_, change, flags, reason) => {
    const { play } = await table({ script: [{ body: { ...body, ...change } }], flags });
    expect(await play()).toMatchObject({ reason });
  });
});

describe("pictures on Ollama", () => {
  const script = [recorded("ollama-no-images")[0], { fault: "overflow" }];
  const listing = (...capabilities) => ({ "/api/show": { capabilities } });

  test("stop the run before a move if the model takes none", async () => {
    const routes = listing("completion", "tools");
    const { play, calls } = await table({ script, routes, flags: { world: "voxel" } });
    await expect(play()).rejects.toThrow("takes no pictures");
    expect(calls()).toEqual([]);
  });

  test.each([
    ["the model takes them", listing("completion", "vision"), "voxel"],
    ["the server does not say", {}, "voxel"],
    ["the world has none", listing("completion"), "grid"],
  ])("are no obstacle if %s", async (_, routes, world) => {
    const { play, calls } = await table({ script, routes, flags: { world } });
    await play();
    expect(calls()).toHaveLength(1);
  });
});

test("a context that each new message overfills by itself gives prompt_truncated", async () => {
  const [{ body }] = recorded("ollama-truncated-at-once");
  const message = { ...body.choices[0].message, content: "I think. ".repeat(100) };
  const wordy = { body: { ...body, choices: [{ ...body.choices[0], message }] } };
  const { play } = await table({ id: body.model, script: [wordy, wordy] });
  expect((await play()).marks).toContain("prompt_truncated");
});
