import { describe, expect, test } from "vitest";
import { moveCall, TURN_USAGE } from "../../support/mock-model.js";
import { KEY, PROVIDERS, SOLUTION, table } from "./support.js";

const AT_ONCE = { "retry-after": "0" };
const WON = { reason: "played_out", status: "success" };

describe.each(Object.keys(PROVIDERS))("%s", (provider) => {
  test("plays an episode, each request adding to the last, and its tokens are counted", async () => {
    const { play, moves, requests } = await table({ provider });
    const { usage, ...ending } = await play();

    expect(ending).toMatchObject(WON);
    expect(moves()).toEqual(SOLUTION);
    expect(usage).toEqual({
      input_tokens: 5 * TURN_USAGE.input,
      cached_tokens: 5 * TURN_USAGE.cached,
      output_tokens: 5 * TURN_USAGE.output,
    });
    const last = requests.at(-1);
    expect(last).toMatchObject({ model: PROVIDERS[provider].id, key: KEY });
    expect(last.tools).toEqual(["move", "submit_action_batch", "probe_batch", "calculator"]);
    expect(JSON.stringify(last.body)).not.toContain("episode.1");
    for (const { system, messages } of requests) {
      expect(system).toBe(last.system);
      expect(messages).toEqual(last.messages.slice(0, messages.length));
    }
  });

  test("plays by text under the paper's preset", async () => {
    const { play, moves, requests } = await table({ provider, flags: { preset: "paper" } });
    expect(await play()).toMatchObject(WON);
    expect(moves()).toEqual(SOLUTION);
    expect(requests[0].tools).toEqual([]);
  });

  test("a 429, a 500 and a cut connection are tried again, and cost nothing", async () => {
    const script = [
      { fault: "cut" },
      { status: 429, headers: AT_ONCE },
      {},
      { status: 500, headers: AT_ONCE },
    ];
    const { play, moves, requests } = await table({ provider, script });
    expect(await play()).toMatchObject({ ...WON, usage: { input_tokens: 5 * TURN_USAGE.input } });
    expect(moves()).toEqual(SOLUTION);
    expect(requests.map(({ step }) => step)).toEqual([0, 0, 0, 1, 1, 2, 3, 4]);
  });

  test("malformed arguments reach the server's log, and the model is told how to fix them", async () => {
    const script = [
      { calls: [{ name: "move", args: '{"direction":"rig' }] },
      { calls: [{ name: "move", args: { way: "right" } }] },
      { calls: [{ name: "go right!", args: {} }] },
    ];
    const { play, moves, calls, requests } = await table({ provider, script });
    expect(await play()).toMatchObject(WON);
    expect(moves()).toEqual(SOLUTION);
    expect(calls().slice(0, 3)).toMatchObject([
      { arguments: '{"direction":"rig', refused: expect.stringContaining("must be a JSON object") },
      { arguments: { way: "right" }, refused: expect.stringContaining('"direction"') },
      { tool: "go right!", refused: expect.stringContaining("There is no tool") },
    ]);
    expect(requests[1].messages.at(-1).text).toBe(calls()[0].refused);
    expect(JSON.stringify(requests[3].body)).not.toContain('"name":"go right!"');
  });

  test.each([
    ["32", [0, 2, 3, 4]],
    ["1", [0, 1, 2, 3, 4]],
  ])("several calls in a turn each get a result, under --max-batch %s", async (maxBatch, steps) => {
    const sum = { name: "calculator", args: { expression: "1+1" } };
    const script = [{ calls: [moveCall("right"), moveCall("right"), sum] }];
    const { play, moves, requests } = await table({ provider, script, flags: { maxBatch } });
    expect(await play()).toMatchObject(WON);
    expect(moves()).toEqual(SOLUTION);
    expect(requests.map(({ step }) => step)).toEqual(steps);
    expect(requests[1].messages.slice(-2).map(({ text }) => text)).toEqual([
      expect.stringContaining(maxBatch === "1" ? "only the first move" : '"step":2'),
      '{"value":2}',
    ]);
  });

  test("prose or silence costs no step, and gets a reminder", async () => {
    const { play, moves, requests } = await table({ provider, script: [{ text: "Hmm." }, { text: "" }] });
    expect(await play()).toMatchObject(WON);
    expect(moves()).toEqual(SOLUTION);
    expect(requests[1].messages.at(-1)).toMatchObject({
      role: "user",
      text: expect.stringContaining("no tool"),
    });
  });

  test.each([
    ["context_overflow", { fault: "overflow" }],
    ["output_limit", { isCutOff: true }],
  ])("%s is the model's failure, and is not tried again", async (reason, entry) => {
    const { play, moves, requests } = await table({ provider, script: [{}, entry] });
    const ending = await play();
    expect([ending.reason, ending.fault]).toEqual([reason, undefined]);
    expect(moves()).toEqual(["right"]);
    expect(requests).toHaveLength(2);
  });

  test.each([
    ["a bad key", { fault: "bad_key" }, `[hidden]). Check the key in ${PROVIDERS[provider].keyVariable}.`],
    ["an unknown model", { status: 404, message: "No such model" }, "No such model). Check the model's id"],
  ])("%s stops the run at once", async (_, entry, message) => {
    const { play, requests } = await table({ provider, script: [entry] });
    await expect(play()).rejects.toThrow(message);
    expect(requests).toHaveLength(1);
  });
});
