import { expect, test } from "vitest";
import { evaluateJson, forage } from "../support/cli.js";
import { suiteFile } from "../support/files.js";
import { corridors, LOSE, runLogs, trajectories } from "./results.js";

const FAULT = { reason: "crashed", fault: true };
const logsOf = (...episodes) =>
  runLogs(
    suiteFile(...corridors(4)),
    episodes.map((episode, index) => ({ map: `map-${index + 1}`, actions: "RR", ...episode })),
    { planned: episodes.length },
  );
const said = async (...args) => {
  const { stdout, stderr, code } = await forage(args);
  return { code, stderr, text: stdout.replace(/\s+/g, " ") };
};

test("faults that are set apart widen success_bounds, and no check passes on them in silence", async () => {
  const excused = logsOf({}, ...Array(3).fill({ actions: "X", end: FAULT }));
  const whole = logsOf({}, {}, {}, { actions: LOSE });
  expect((await evaluateJson(excused)).groups).toMatchObject([{ success: 1, success_bounds: [0.25, 1] }]);
  expect((await evaluateJson(whole)).groups).toMatchObject([{ success: 0.75, success_bounds: [0.75, 0.75] }]);

  const bounds = "Success would be 25.0% with the faults counted as lost";
  expect((await said("evaluate", excused)).text).toContain(bounds);
  expect((await said("evaluate", whole)).text).not.toContain("would be");
  const check = await said("compare", whole, excused, "--fail-on", "success:0.05", "--format", "markdown");
  expect(check).toMatchObject({
    code: 0,
    text: expect.stringContaining(`B: ${bounds}`),
    stderr: expect.stringContaining("did not judge 3 episodes of B"),
  });
  expect((await said("compare", whole, whole, "--fail-on", "success:0.05")).stderr).toBe("");
});

test("marks, and a mixture of models or versions, are named in every table", async () => {
  const first = { notes: [{ models: ["big"] }, { version: "1.0" }] };
  const mixed = logsOf(first, {
    notes: [{ models: ["small"] }, { version: "2.0" }, { mark: "other_model" }],
  });
  const { episodes, groups } = await evaluateJson(mixed);
  expect(episodes[1]).toMatchObject({ models: ["small"], agent_version: "2.0", marks: ["other_model"] });
  expect(groups).toMatchObject([
    { marks: { other_model: 1 }, models: ["big", "small"], agent_versions: ["1.0", "2.0"] },
  ]);
  for (const args of [
    ["evaluate", mixed],
    ["compare", mixed, mixed],
    ["diagnose", mixed],
  ]) {
    expect((await said(...args)).text).toMatch(
      /1 episode marked other_model.*Answered by big and small\. Mixes versions 1\.0 and 2\.0/,
    );
  }
  expect((await said("evaluate", mixed, "--format", "markdown")).text).toMatch(
    /marks\.other_model.*big;small \| 1\.0;2\.0/,
  );
  expect((await said("evaluate", logsOf(first, first))).text).not.toMatch(/marked|Answered|Mixes/);
});

test("fresh maps name their generator's version", async () => {
  const { episodes, groups } = await evaluateJson(runLogs("fresh", [{ actions: "X" }]));
  expect([episodes[0].generator_version, groups[0].generator_versions]).toEqual([1, [1]]);
});

test.each([
  ["XX", 1],
  ["X", 0],
])("a fault after XX, and again after %s, is pointed out %i times", async (actions, count) => {
  const logs = logsOf({ actions: "XX", end: FAULT }, { map: "map-1", attempt: 2, actions, end: FAULT });
  expect((await evaluateJson(logs)).groups[0].recurring_faults).toBe(count);
  expect((await said("evaluate", logs)).text.includes("at the same step on every attempt")).toBe(count > 0);
});

test("Python's nameless clients are told how to keep apart", async () => {
  expect((await said("evaluate", ...trajectories({ mcp: ["RR"] }))).text).toContain("--agent-name");
});
