import fc from "fast-check";
import { expect, test } from "vitest";
import { Referee } from "../../src/metric/referee.js";
import { actionOf } from "../../src/worlds/game.js";
import { VOXEL } from "../../src/worlds/voxel/voxel.js";
import { forgetsTasks, nearestTarget } from "./agents.js";
import { ACTIONS, scorePlainly } from "./plain-scorer.js";
import { anyMap, play, runs } from "./support.js";

test("a plain, slow scorer agrees with the fast one on every verdict", () => {
  // Random moves alone seldom get far, so some moves are left to an agent that does.
  const move = fc.constantFrom("agent", "agent", "agent", "agent", "forward", ...ACTIONS, "turn_left", "up");
  const moves = fc.noBias(fc.array(move, { minLength: 60, maxLength: 60 }));
  const met = new Set();
  fc.assert(
    fc.property(anyMap(7), moves, fc.constantFrom(nearestTarget, forgetsTasks), (map, moves, makeAgent) => {
      const [explained, counted, agent] = [new Referee(play(map)), new Referee(play(map)), makeAgent()];
      const { game } = explained;
      const [words, verdicts] = [[], []];
      for (const move of moves) {
        if (game.status !== "open") break;
        words.push(move === "agent" ? ACTIONS[agent(game)] : move);
        verdicts.push(explained.explainStep(actionOf(VOXEL, words.at(-1))).verdict);
        counted.step(actionOf(VOXEL, words.at(-1)));
      }
      const plain = scorePlainly(map, words);
      expect(verdicts).toMatchObject(plain.verdicts);
      expect(counted.score()).toEqual(explained.score());
      expect(counted.score()).toMatchObject({
        success: plain.success,
        visited_cells: plain.known.filter(({ open }) => open).length,
        union_errors: plain.verdicts.filter(({ error }) => error).length,
      });
      expect(game.knowledge.knownWalls()).toHaveLength(plain.known.filter(({ open }) => !open).length);
      for (const { state, rule } of verdicts) met.add(state).add(rule);
    }),
    runs(60),
  );
  // Four states and six rules.
  expect(met.size).toBe(10);
});
