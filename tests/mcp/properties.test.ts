import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluateLogs } from "../../src/evaluate/from-logs.js";
import { scoreTrajectory } from "../../src/index.js";
import { anyActions, anyMap, seeded } from "../support/arbitraries.js";
import { withServer } from "../support/in-process.js";
import { plainVerdicts } from "../support/plain-scorer.js";
import { twinOf } from "../support/twins.js";

const QUERIES = [
  "summary",
  "map",
  "task EXTRA",
  ...[0, 1, 2, 3].flatMap((n) => [`task T${n}`, `cell ${n},${n}`, `cell ${n + 4},${n}`]),
];

test("two maps that agree on all that was seen give the same replies, summaries and verdicts", async () => {
  const flags = fc.record({
    names: fc.constantFrom("given", "symbolic"),
    preset: fc.constantFrom(undefined, "paper"),
  });
  await fc.assert(
    fc.asyncProperty(anyMap, anyActions, flags, async (map, actions, { names, preset }) => {
      const { verdicts } = plainVerdicts(map, actions.slice(0, 25));
      fc.pre(verdicts.length > 0);
      const repliesOn = (played) =>
        withServer([played], { feedback: "step", memory: "summary", names, preset }, async ({ raw }) => {
          const replies = [await raw("request_next_batch", {})];
          for (const direction of actions.slice(0, verdicts.length))
            replies.push(await raw("move", { direction }));
          replies.push(
            await raw("probe_batch", { queries: QUERIES, episode: "s.1" }),
            await raw("request_next_batch", {}),
          );
          return replies;
        });
      const replies = await repliesOn(map);
      expect(replies.filter(({ isError }) => isError)).toEqual([]);
      expect(await repliesOn(twinOf(map, actions.slice(0, 25)))).toEqual(replies);
    }),
    seeded(60),
  );
});

test("batches score like the same moves sent singly, under any task names", async () => {
  await fc.assert(
    fc.asyncProperty(anyMap, anyActions, fc.integer({ min: 2, max: 12 }), async (map, actions, size) => {
      const scoreBy = (flags, send) =>
        withServer([map], flags, async ({ next, call, logDir }) => {
          let [seen] = (await next()).episodes;
          while (seen?.status === "open" && seen.step < actions.length)
            seen = await send(call, actions.slice(seen.step));
          const [{ play }] = evaluateLogs([logDir]).episodes;
          return { score: play().score(), verdicts: play().verdicts() };
        });
      const singly = await scoreBy({}, (call, [direction]) => call("move", { direction }));
      const batched = await scoreBy({ names: "symbolic" }, async (call, rest) =>
        (await call("submit_action_batch", { actions: rest.slice(0, size) })).observations.at(-1),
      );
      expect(batched).toEqual(singly);
      expect(singly.score).toEqual(scoreTrajectory(map, actions));
    }),
    seeded(60),
  );
});
