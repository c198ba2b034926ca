import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readSuite } from "../../src/index.js";
import { evaluateRows, ROOT } from "../support/cli.js";
import { serve } from "../support/client.js";
import { scratchDir } from "../support/files.js";
import { RETURN_TRIP } from "../support/maps.js";

// Fixtures stand for files that users have stored. Add one for each new version, and never edit one.
const fixture = (name) => join(ROOT, "tests/fixtures", name);

test("forage-map/1 opens", async () => {
  expect(await readSuite(fixture("map-1.jsonl"))).toMatchObject([
    {
      id: "pantry",
      budget: 21,
      profile: { exploitation: "high" },
      canary: "a canary",
      notes: { any: ["thing"] },
    },
    { id: "hall", budget: 12, tasks: { door: { needs: [["key"], ["card"]] } } },
  ]);
});

test("the benchmark's records open, by the names that agents see", async () => {
  expect(await readSuite(fixture("benchmark-map-1.jsonl"))).toMatchObject([
    { ...RETURN_TRIP, id: "made-up", budget: 11, profile: { exploration: "low", tasks: "easy" } },
  ]);
});

test("forage-trajectory/1 opens", async () => {
  expect(await evaluateRows(fixture("trajectory-1.jsonl"), "--maps", fixture("map-1.jsonl"))).toMatchObject([
    { id: "letters", success: true, steps: 12, union_errors: 1 },
    { id: "words", agent: "someone", replicate: 1, action_budget: 5, terminated_reason: "gave_up" },
    { id: "first-person", success: true, action_budget: 24 },
  ]);
});

test("forage-log/1 opens, in both worlds", async () => {
  expect(await evaluateRows(fixture("log-1-grid.jsonl"), fixture("log-1-voxel.jsonl"))).toMatchObject([
    {
      id: "grid.1",
      success: true,
      steps: 12,
      union_errors: 1,
      input_tokens: 900,
      condition: { names: "symbolic" },
    },
    { id: "grid.2", terminated_reason: "incomplete", steps: 1 },
    { id: "voxel.1", terminated_reason: "gave_up", steps: 2, action_budget: 28 },
    { id: "voxel.2", invalid_actions: 1, condition: { world: "voxel", player: "human" } },
  ]);
});

test("a session in forage-log/1 goes on", async () => {
  const logDir = scratchDir();
  copyFileSync(fixture("log-1-grid.jsonl"), join(logDir, "grid.jsonl"));
  const args = [
    "--session",
    "grid",
    "--suite",
    fixture("map-1.jsonl"),
    "--names",
    "symbolic",
    "--feedback",
    "step",
  ];
  const { call, walk } = await serve({ logDir, args });
  expect(await call("move", { direction: "up" }, { "forage/call": "k" })).toMatchObject({
    step: 1,
    position: [0, 1],
  });
  expect(await walk("right", "right", "right")).toMatchObject({ step: 4, status: "success" });
});
