import fc from "fast-check";
import { expect, test } from "vitest";
import { startEpisode } from "../../src/index.js";
import { readLog } from "../../src/log/reader.js";
import { describeEpisode } from "../../src/mcp/view/describe.js";
import { movesOn, replayTo } from "../replay/support.js";
import { anyActions, anyMap, DIRECTIONS, seeded } from "../support/arbitraries.js";
import { forage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { logsIn } from "../support/files.js";
import { plainVerdicts } from "../support/plain-scorer.js";

/** The agent paces in the middle of a hall, with both ends unexplored. */
const HALL = { rows: ["........."], start: [3, 0], goal: "G", tasks: { G: { at: [8, 0] } }, budget: 40 };
const PACING = [..."rrrlllrrllrr"].map((letter) => (letter === "r" ? "right" : "left"));

function verdictsOf(map, actions, world = "grid") {
  const episode = startEpisode(map, { world });
  return actions.flatMap((action) =>
    episode.observation.status === "open" ? episode.step(action).verdict : [],
  );
}

test("the way out is given just when no move is acceptable, and is a first move to a nearest target", () => {
  let stalls = 0;
  fc.assert(
    fc.property(anyMap, anyActions, (map, actions) => {
      const plain = plainVerdicts(map, actions, map.budget, true).nearest;
      for (const { step, acceptable, way_out } of verdictsOf(map, actions)) {
        expect(way_out).toEqual(
          acceptable.length > 0 ? undefined : DIRECTIONS.filter((move) => plain[step - 1].includes(move)),
        );
        if (way_out?.length > 0) stalls += 1;
      }
    }),
    seeded(200),
  );
  expect(stalls).toBeGreaterThan(100);
});

test("in the voxel world, the way out is a move that gains, and is an error only for being stale", () => {
  let stalls = 0;
  const turns = fc.array(fc.constantFrom("forward", "turn_left", "turn_right"), {
    minLength: 30,
    maxLength: 60,
  });
  fc.assert(
    fc.property(anyMap, turns, (given, actions) => {
      const map = { ...given, budget: 500 };
      const stalled = verdictsOf(map, actions, "voxel").findLast(({ way_out }) => way_out?.length > 0);
      if (!stalled) return;
      const after = [...actions.slice(0, stalled.step - 1), stalled.way_out[0]];
      expect(verdictsOf(map, after, "voxel").at(-1)).toMatchObject({ rule: "stale", gain: true });
      stalls += 1;
    }),
    seeded(150),
  );
  expect(stalls).toBeGreaterThan(10);
});

test("a replay says why no move was acceptable, and draws the way out", async () => {
  const args = [...movesOn(HALL, { actions: PACING }), "--step", "12"];
  const { stdout } = await forage(["replay", ...args]);
  expect(stdout.replaceAll("\n", " ")).toContain("every way to a target repeated old ground. Way out: left.");
  expect(stdout).toMatch(/║.* ⇐ .*@ .*× .*║/);
  expect((await forage(["replay", ...args.with(-1, "10")])).stdout).toMatch(/ ⇐×.*Way out: left \(taken\)/s);
  expect((await replayTo("svg", args)).bytes.toString()).toContain("Way out: left.");
});

test("an agent that is coached is not told the way out, nor can it ask the chat view for it", async () => {
  const { next, call, logDir } = await serve({ maps: [HALL], args: ["--feedback", "step"] });
  await next();
  const reply = await call("submit_action_batch", { actions: PACING });
  expect(reply.observations[11].verdict.acceptable).toEqual([]);
  expect(JSON.stringify(reply)).not.toMatch(/way.out/i);

  const view = () => {
    const { history } = readLog(logsIn(logDir)[0]);
    return JSON.stringify(describeEpisode(history, history.episodes[0], 12));
  };
  expect(view()).not.toContain("way_out");
  await next({ give_up: true });
  expect(view()).toContain('"way_out":["left"]');
});
