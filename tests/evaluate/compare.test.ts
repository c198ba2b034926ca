import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseSource } from "../../src/evaluate/selectors.js";
import { forage } from "../support/cli.js";
import { scratchDir, suiteFile } from "../support/files.js";
import { corridors, eventfulRun, LOSE, runLogs, trajectories } from "./results.js";

const compare = (...args) => forage(["compare", ...args]);

test("--fail-on exits with 3 only when B is surely worse by more than the margin", async () => {
  const [file, ...maps] = trajectories({
    good: Array(30).fill("RR"),
    bad: Array.from({ length: 30 }, (_, index) => (index < 15 ? LOSE : "RR")),
  });
  const [good, bad] = [`${file}:agent=good`, `${file}:agent=bad`];
  const exit = async (a, b, ...margins) =>
    (await compare(a, b, ...maps, ...margins.flatMap((margin) => ["--fail-on", margin]))).code;
  const all = "success:0,budget_used:0,exploration_error_rate:0,exploitation_error_rate:0";
  // The difference is -0.5, but its interval reaches -0.3.
  expect(await exit(good, bad, "success:0.4")).toBe(0);
  expect(await exit(good, bad, "exploration:0.1", "success:0.4")).toBe(3);
  expect(await exit(bad, good, all)).toBe(0);

  const { code, stdout } = await compare(good, bad, ...maps, "--format", "json", "--fail-on", all);
  expect(code).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({
    // Newcombe's interval for 30 of 30 against 15 of 30.
    success: {
      a: 1,
      b: 0.5,
      difference: -0.5,
      interval: [expect.closeTo(-0.6685, 3), expect.closeTo(-0.2969, 3)],
    },
    exploitation_error_rate: { a: null, b: null, difference: null, interval: null },
    standing: { success: "worse", budget_used: "worse", exploitation_error_rate: null },
    regressions: [{ figure: "success" }, { figure: "budget_used" }, { figure: "exploration_error_rate" }],
  });
});

test("a run compared with itself does not fail, and the table says that it cannot tell", async () => {
  const { logs } = eventfulRun();
  const { code, stdout } = await compare(logs, logs, "--fail-on", "success:0,budget:0,exploration:0");
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Success +42\.9% +42\.9% +0\.0 +-\S+ to \+\S+ +cannot tell$/m);
  expect(stdout).toContain("The data cannot tell A and B apart");
});

test("maps pair by content whatever their ids and task codes, and no overlap is an error", async () => {
  const [one, two, three] = corridors(3);
  const a = runLogs(suiteFile(one, two), [
    { map: "map-1", actions: LOSE },
    { map: "map-2", actions: "RR" },
  ]);
  const b = runLogs(suiteFile({ ...two, id: "map-1" }), [{ actions: "RR", flags: { names: "symbolic" } }]);
  expect(JSON.parse((await compare(a, b, "--format", "json")).stdout)).toMatchObject({
    maps: 1,
    success: { a: 1, b: 1 },
    sides: { a: { unpaired_maps: 1 }, b: { unpaired_maps: 0 } },
  });
  const apart = await compare(a, runLogs(suiteFile({ ...three, id: "map-1" }), [{ actions: "RR" }]));
  expect([apart.code, apart.stderr]).toEqual([2, expect.stringContaining("no map in common")]);
});

test("several groups are refused with the selectors that pick each", async () => {
  const agent = "baseline:noisy:0.1:0";
  const logs = runLogs(suiteFile(...corridors(1)), [
    { actions: "RR", agent },
    { actions: LOSE, agent, flags: { maxBatch: "1" } },
    { actions: "RR", agent: "other" },
  ]);
  const refusal = await compare(logs, logs);
  const selectors = refusal.stderr.match(/agent=[^\s'"]+/g);
  expect(refusal.code).toBe(2);
  expect(selectors).toEqual([`agent=${agent},max_batch=1`, `agent=${agent},max_batch=32`, "agent=other"]);

  const picked = await compare(
    `${logs}:${selectors[1]}`,
    `${logs}:suite=suite,max-batch=1`,
    "--format",
    "json",
  );
  expect(JSON.parse(picked.stdout).success).toMatchObject({ a: 1, b: 0 });
  expect((await compare(`${logs}:stratgy=base`, logs)).stderr).toContain('Did you mean "strategy"?');
  expect((await compare(`${logs}:agent=othr`, logs)).stderr).toContain('Did you mean "other"?');
});

test("a drive letter, and a colon in a folder's name, are part of the path", () => {
  expect(parseSource("C:\\runs\\a")).toEqual({ path: "C:\\runs\\a", wanted: [] });
  expect(parseSource("C:\\runs:agent=model:a/b,x")).toEqual({
    path: "C:\\runs",
    wanted: [["agent", "model:a/b,x"]],
  });
  if (process.platform === "win32") return;
  const folder = join(scratchDir(), "run:lr=3");
  mkdirSync(folder);
  expect(parseSource(folder).wanted).toEqual([]);
  expect(parseSource(`${folder}:memory=none`)).toEqual({ path: folder, wanted: [["memory", "none"]] });
});

test("names stay text in markdown, and a bad margin is refused before anything is read", async () => {
  const [file, ...maps] = trajectories({ "<b>`x`|\x1b": ["RR"] });
  const { stdout } = await compare(file, file, ...maps, "--format", "markdown");
  expect(stdout).toContain("- **A**: `` <b>`x`|\\u001b (1 episode) ``\n");
  expect(stdout).toContain("| Success | 100.0% | 100.0% | 0.0 |");
  for (const margin of ["success", "success:5", "sucess:0.1"]) {
    const { code, stderr } = await compare("nowhere", "nowhere", "--fail-on", margin);
    expect([code, stderr]).toEqual([2, expect.stringContaining("--fail-on cannot be")]);
  }
});
