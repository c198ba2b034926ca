import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseSource } from "../../src/evaluate/selectors.js";
import { compareSteps } from "../../src/evaluate/stats/compare.js";
import { forage } from "../support/cli.js";
import { scratchDir, scratchFile, suiteFile, toJsonLines } from "../support/files.js";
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

test("two agents that win with no error are told apart by their steps", async () => {
  // The goal lies to the right. B first sees what is on the left, which is no error, and costs 2 to 8 steps.
  const sizes = [1, 2, 3, 4, 1, 2, 3, 4];
  const maps = sizes.map((left, index) => ({
    rows: [".".repeat(left + index + 2)],
    start: [left, 0],
    goal: "G",
    tasks: { G: { at: [left + index + 1, 0] } },
  }));
  const fileOf = (agent, detourOf) => {
    const records = sizes.map((left, index) => {
      const actions = detourOf(left) + "R".repeat(index + 1);
      return { id: `${agent}${index}`, map_id: `map-${index + 1}`, agent, actions };
    });
    return scratchFile("moves.jsonl", toJsonLines(records));
  };
  const [a, b] = [fileOf("a", () => ""), fileOf("b", (left) => "L".repeat(left) + "R".repeat(left))];
  const compare = async (format) =>
    (await forage(["compare", a, b, "--maps", suiteFile(...maps), "--format", format])).stdout;
  const { search_steps, excess_finish, detour_steps, exploration_error_rate } = JSON.parse(
    await compare("json"),
  );
  expect(exploration_error_rate).toMatchObject({ a: 0, b: 0 });
  expect(search_steps).toMatchObject({ a: 4.5, b: 9.5, difference: 5, maps: 8, standing: "worse" });
  // Student's interval for these pairs is 3.0 to 7.0.
  expect(search_steps.interval.map(Math.round)).toEqual([3, 7]);
  expect(excess_finish).toMatchObject({ difference: 0, standing: "unclear" });
  expect(detour_steps.interval[1]).toBeGreaterThan(0);
  expect(await compare("table")).toMatch(/^Search steps +4\.5 +9\.5 +\+5\.0 .* worse$/m);
  expect(await compare("markdown")).toContain("| Search steps | 4.5 | 9.5 | +5.0 |");
});

test("steps are paired only where both sides have them, and a failure has no excess finish", () => {
  const row = (map_hash, measures) => ({
    id: "",
    map_id: "",
    map_hash,
    search_steps: 10,
    finish_steps: 9,
    shortest_finish: 5,
    detour_steps: 0,
    stage: null,
    ...measures,
  });
  const a = [row("x"), row("y"), row("z")];
  const b = [
    row("x", { finish_steps: 11 }),
    row("x", { finish_steps: 99, fault: "server_error" }),
    row("y", { finish_steps: 0, stage: "unreached" }),
    row("z", { search_steps: null, finish_steps: null, shortest_finish: null, stage: "undiscovered" }),
  ];
  expect(compareSteps(a, b)).toMatchObject({
    search_steps: { maps: 2, difference: 0 },
    excess_finish: { maps: 1, a: 4, b: 6, interval: null, standing: null },
    detour_steps: { maps: 3 },
  });
});

test("--detect says how many maps a difference needs, and what the further ones would cost", async () => {
  const suite = suiteFile(...corridors(20));
  const side = (agent, cost_usd, lost) =>
    corridors(20).flatMap(({ id }, index) =>
      [0, 1].map((replicate) => ({
        ...{ agent, map: id, replicate, actions: (index + replicate) % lost === 0 ? LOSE : "RR" },
        usage: { input_tokens: 10, cost_usd, cost_source: "report" },
      })),
    );
  const logs = runLogs(suite, [...side("a", 0.5, 4), ...side("b", 1, 5)]);
  const args = [`${logs}:agent=a`, `${logs}:agent=b`, "--detect", "success:0.1,exploitation:0.1"];
  const { maps_needed, further_cost_usd, detectable, sides } = JSON.parse(
    (await compare(...args, "--format", "json")).stdout,
  );
  expect(maps_needed.success).toBeGreaterThan(20);
  expect(maps_needed.exploitation_error_rate).toBeNull();
  expect(further_cost_usd.success).toBe((maps_needed.success - 20) * 2 * (0.5 + 1));
  expect(sides.b).toMatchObject({ cost_per_episode: 1, cost_per_success: 1.25 });

  // What these maps could show is what they are just enough for.
  const text = (await compare(...args.slice(0, 3), `success:${detectable.success}`)).stdout.replace(
    /\s+/g,
    " ",
  );
  expect(text).toMatch(/these maps would show a difference of [\d.]+ points in success/);
  expect(text).toContain("takes 20 maps: these are enough.");
  expect(text).toContain("$1.00 an episode, $1.25 a success");
  expect(await compare(...args.slice(0, 3), "success:0")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--detect"),
  });
});
