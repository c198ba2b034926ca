import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evaluateRows } from "../support/cli.js";
import { serve } from "../support/client.js";
import { scratchFile, toJsonLines } from "../support/files.js";
import { REFERENCE, readReference } from "../support/reference.js";

const WORDS = { U: "up", D: "down", L: "left", R: "right", X: "pass" };

function expectReference(rows, scores, steps) {
  const byId = new Map(rows.map((row) => [row.id, row]));
  for (const score of scores) expect(byId.get(score.id)).toMatchObject(score);
  for (const { id, steps: expected } of steps) {
    const inTheirWords = byId
      .get(id)
      .verdicts.map(({ step, action, rule, state, targets, progress, gain, stale, error }) => {
        const letter = action?.[0].toUpperCase() ?? "X";
        return {
          t: step,
          action: letter,
          valid: rule !== "invalid",
          state,
          targets,
          progress,
          gain,
          stale,
          error,
        };
      });
    expect(inTheirWords, id).toEqual(expected);
  }
}

describe.skipIf(!REFERENCE)("the reference trajectories", () => {
  test.each([
    ["the worked cases", (name) => `cases/${name}.jsonl`, 21],
    ["the full set", (name) => `${name}.jsonl.gz`, 2750],
  ])("%s score the same through --maps", async (_, file, count) => {
    const rows = await evaluateRows(
      join(REFERENCE, file("trajectories")),
      "--maps",
      join(REFERENCE, file("maps")),
      "--steps",
    );
    expect(rows).toHaveLength(count);
    expectReference(rows, readReference(file("scores")), readReference(file("steps")));
  });

  test("200 of them score the same when played through the server", async () => {
    const steps = readReference("steps.jsonl.gz").filter((_, index) => index % 3 > 0);
    const trajectories = new Map(readReference("trajectories.jsonl.gz").map((record) => [record.id, record]));
    const maps = new Map(readReference("maps.jsonl.gz").map((record) => [record.map_id, record]));
    const sample = steps.map(({ id }) => trajectories.get(id));
    expect(sample).toHaveLength(200);
    const suite = sample.map(({ id, map_id, budget }) => {
      const record = maps.get(map_id);
      return { ...record, map_id: id, episode: { ...record.episode, hidden_budget: budget } };
    });
    const { call, next, rows } = await serve({
      args: ["--suite", scratchFile("sample.jsonl", toJsonLines(suite))],
    });

    for (const { actions } of sample) {
      await next();
      for (let played = 0, status = "open"; status === "open"; ) {
        const words = [...actions.slice(played, played + 32)].map((letter) => WORDS[letter]);
        ({ step: played, status } = (await call("submit_action_batch", { actions: words })).observations.at(
          -1,
        ));
      }
    }

    const ids = new Set(sample.map(({ id }) => id));
    const scores = readReference("scores.jsonl.gz").filter(({ id }) => ids.has(id));
    expectReference(
      (await rows()).map((row) => ({ ...row, id: row.map_id })),
      scores,
      steps,
    );
  });
});
