import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { callTool } from "../../src/mcp/call-tool.js";
import { limitSessionRate } from "../../src/mcp/http/access.js";
import { resolveSetup } from "../../src/session/setup.js";
import { SessionStore } from "../../src/session/store.js";
import { scratchDir } from "../support/files.js";

const setup = resolveSetup({});

function storeOf(capacity) {
  const store = new SessionStore(scratchDir(), setup, capacity);
  onTestFinished(() => store.close());
  const call = (ownSession, tool, args, key) =>
    callTool({ store, condition: setup.condition, ownSession }, { tool, arguments: args, key });
  const locked = () => readdirSync(store.logDir).filter((name) => name.endsWith(".lock"));
  return { call, locked };
}

test("leaving memory changes no answer, repeated or new", () => {
  const call = fc.tuple(
    fc.constantFrom("a", "b", "c"),
    fc.constantFrom("request_next_batch", "move", "move"),
    fc.record({ direction: fc.constantFrom("up", "down", "left", "right") }),
    fc.option(fc.nat(9).map(String), { nil: undefined }),
  );
  fc.assert(
    fc.property(fc.array(call, { minLength: 20, maxLength: 40 }), (calls) => {
      const [roomy, cramped] = [storeOf(undefined), storeOf({ sessions: 1, bytes: 1 })];
      const first = new Map();
      for (const args of calls) {
        const answer = roomy.call(...args);
        expect(cramped.call(...args)).toEqual(answer);
        const key = `${args[0]} ${args[3]}`;
        if (args[3] !== undefined && !first.has(key)) first.set(key, answer);
        expect(answer).toEqual(first.get(key) ?? answer);
      }
      expect(cramped.locked()).toHaveLength(1);
    }),
    { seed: 1, numRuns: 15 },
  );
});

test("two keys with one fingerprint are two calls", () => {
  const { call } = storeOf(undefined);
  // A known collision of 32-bit FNV-1a.
  const values = ["costarring", "liquid", "costarring", "liquid"].map(
    (key, index) =>
      JSON.parse(call("a", "calculator", { expression: String(index) }, key).content[0].text).value,
  );
  expect(values).toEqual([0, 1, 0, 1]);
});

test("long sessions leave memory sooner than short ones", () => {
  const heldAfter = (episodes) => {
    const { call, locked } = storeOf({ sessions: 100, bytes: 100_000 });
    for (const name of "abcdef") call(name, "request_next_batch", { count: episodes });
    return locked().length;
  };
  expect(heldAfter(1)).toBe(6);
  expect(heldAfter(10)).toBeLessThan(4);
});

test("the allowance of new sessions comes back evenly, and never beyond a minute's worth", () => {
  let now = 0;
  const begin = limitSessionRate(2, () => now);
  const useUp = (count) => {
    for (let index = 0; index < count; index++) begin();
    expect(begin).toThrow(/try again in 30 seconds/);
  };
  useUp(2);
  now += 30_000;
  useUp(1);
  now += 3_600_000;
  useUp(2);
});
