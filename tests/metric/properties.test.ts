import fc from "fast-check";
import { expect, test } from "vitest";
import { scoreTrajectory, startEpisode } from "../../src/index.js";
import { anyActions, anyMap, DIRECTIONS, seeded } from "../support/arbitraries.js";
import { plainVerdicts } from "../support/plain-scorer.js";

function play(map, actions) {
  const episode = startEpisode(map);
  const verdicts = [];
  for (const action of actions) {
    if (episode.observation.status === "open") verdicts.push(episode.step(action).verdict);
  }
  return { verdicts, score: episode.score() };
}

test("a plain scorer agrees with the fast one, with and without explanations", () => {
  const rulesMet = new Set();
  fc.assert(
    fc.property(anyMap, anyActions, (map, actions) => {
      const plain = plainVerdicts(map, actions);
      const { verdicts, score } = play(map, actions);
      expect(verdicts).toMatchObject(plain.verdicts);
      expect(scoreTrajectory(map, actions)).toEqual(score);
      const errorsIn = (counts) => plain.verdicts.filter(({ error, state }) => error && counts(state)).length;
      expect(score).toMatchObject({
        success: plain.success,
        visited_cells: plain.visited.size,
        exploration_errors: errorsIn((state) => state === "explore_only" || state === "mixed_non_goal"),
        exploitation_errors: errorsIn((state) => state !== "explore_only"),
      });
      for (const { rule, state } of verdicts) rulesMet.add(rule).add(state);
    }),
    seeded(800),
  );
  expect(rulesMet.size, "the cases reach all six rules and all four states").toBe(10);
});

test("a move in `acceptable` is never an error, and any other is", () => {
  fc.assert(
    fc.property(anyMap, anyActions, (map, actions) => {
      for (const { step, acceptable } of play(map, actions).verdicts.filter(({ step }) => step % 5 === 0)) {
        const isFine = (direction) =>
          !plainVerdicts(map, [...actions.slice(0, step - 1), direction]).verdicts.at(-1).error;
        expect(acceptable).toEqual(DIRECTIONS.filter(isFine));
      }
    }),
    seeded(80),
  );
});
