import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { STRATEGY_SENTENCES } from "../../src/session/wording.js";
import { evaluateJson, evaluateRows, forage, ROOT } from "../support/cli.js";
import { logsIn, recordsOf, scratchDir, suiteFile } from "../support/files.js";
import { CAREFUL, corridor, mockAgent, RANDOM, runFolder } from "./support.js";

const byId = (rows) => rows.toSorted((a, b) => a.id.localeCompare(b.id));

describe("a run", () => {
  test("plays every combination once, and prints what the evaluator finds in its logs", async () => {
    const { out, run } = runFolder();
    const { rows } = await run(
      [CAREFUL, "--agent", "lost=baseline:random_walk", CAREFUL, "--limit", "2", "--repeats", "2"].flat(),
      ["--strategy", "base,BASE", "--strategy", "balance", "--budget-factor", "1.5, 3,3.0"],
    );
    const cells = rows.map(({ agent, condition, map_id, replicate }) =>
      [agent, condition.strategy, condition.budget_factor, map_id, replicate].join(),
    );
    expect(cells).toHaveLength(32);
    expect(new Set(cells).size).toBe(32);
    expect(new Set(rows.map((row) => row.agent))).toEqual(new Set(["baseline:frontier_revisit", "lost"]));
    expect(byId(await evaluateRows(out))).toEqual(byId(rows));
    expect(recordsOf(logsIn(out)[0]).at(-1)).toMatchObject({ type: "end", reason: "played_out" });
  });

  test("does only what is missing, grows with the command, and says when nothing is", async () => {
    const { run, contents } = runFolder();
    const first = await run(CAREFUL, "--limit", "2");
    const before = contents();
    const again = await run(CAREFUL, "--limit", "2");
    expect(again.stderr).toContain("Nothing to do");
    expect(again.rows).toEqual(first.rows);
    expect(contents()).toEqual(before);

    const larger = await run(CAREFUL, RANDOM, "--limit", "3", "--repeats", "2", "--names", "given,symbolic");
    expect(larger.stderr).toMatch(/Playing 22 episodes .*2 done before/);
    expect(contents()).toMatchObject(before);

    const smaller = await run(RANDOM, "--limit", "1", "--format", "json");
    expect(smaller.rows[0].groups).toMatchObject([{ episodes: 1, planned: 1, never_started: 0 }]);
  });

  test("takes its logs as the only truth, gzipped or not", async () => {
    const { out, run } = runFolder();
    const first = await run(RANDOM, "--limit", "3", "--seed", "7");
    const [lost, packed] = logsIn(out);
    writeFileSync(`${packed}.gz`, gzipSync(readFileSync(packed)));
    for (const path of [lost, packed, join(out, "run.json")]) rmSync(path);
    const second = await run(RANDOM, "--limit", "3");
    expect(second.stderr).toContain("Playing 1 episode ");
    expect(second.rows).toEqual(first.rows);
  });

  test("knows a suite by its content, whatever its file and ids are called", async () => {
    const { run } = runFolder();
    const path = suiteFile(corridor(), corridor());
    const withComma = join(dirname(path), "a,b.jsonl");
    renameSync(path, withComma);
    expect((await run(CAREFUL, "--suite", withComma)).rows).toHaveLength(2);
    const renamed = suiteFile({ ...corridor(), id: "x" }, { ...corridor(), id: "y" });
    expect((await run(CAREFUL, "--suite", renamed)).stderr).toContain("Nothing to do");
    expect((await run(CAREFUL, "--suite", `${renamed},${suiteFile(corridor(5))}`)).rows).toHaveLength(3);
  });

  test("logs a map that is won at its start", async () => {
    const { rows } = await runFolder().run(CAREFUL, "--suite", suiteFile({ ...corridor(), start: [3, 0] }));
    expect(rows).toMatchObject([{ success: true, steps: 0 }]);
  });

  test("with no --out, prints a table and resumes in the same folder", async () => {
    const options = { cwd: scratchDir() };
    const first = await forage(["run", ...CAREFUL, "--limit", "1"], options);
    expect(first.stdout).toMatch(/baseline:frontier_revisit +1 +100/);
    const second = await forage(["run", ...CAREFUL, ...RANDOM, "--limit", "1"], options);
    expect(second.stderr).toContain(`into ${join("runs", "quick")} (1 done before)`);
  });

  test("multiplies a model's conditions for the model alone", async () => {
    const { flags } = await mockAgent();
    const { rows } = await runFolder().run(
      flags,
      CAREFUL,
      "--suite",
      suiteFile(corridor()),
      "--temperature",
      "0,1,1.0",
    );
    expect(rows.map((row) => [row.condition.temperature, typeof row.wall_seconds])).toEqual([
      [0, "number"],
      [1, "number"],
      [undefined, "undefined"],
    ]);
  });
});

describe("the seed", () => {
  const errorsOf = ({ rows }) => rows.map((row) => row.exploration_errors);

  test("is fixed by default, differs between repeats, and cannot change within a folder", async () => {
    const args = [...RANDOM, "--limit", "3", "--repeats", "2"];
    const folder = runFolder();
    const first = await folder.run(args);
    expect((await runFolder().run(args)).rows).toEqual(first.rows);
    expect(errorsOf(first).slice(0, 3)).not.toEqual(errorsOf(first).slice(3));
    expect(errorsOf(await runFolder().run(args, "--seed", "1"))).not.toEqual(errorsOf(first));
    const changed = await folder.attempt(args, "--seed", "1");
    expect(changed).toMatchObject({ code: 2, stderr: expect.stringContaining('begun with --seed "0"') });
  });

  test("of fresh maps is drawn once for a folder, and draws the same maps again", async () => {
    const args = [...CAREFUL, "--suite", "fresh", "--limit"];
    const hashesOf = ({ rows }) => rows.map((row) => row.map_hash);
    const { run, manifest } = runFolder();
    const first = hashesOf(await run(args, "2"));
    const extended = await run(args, "3");
    expect(extended.stderr).toContain("2 done before");
    expect(hashesOf(await runFolder().run(args, "3", "--seed", manifest().arms[0].seed))).toEqual(
      hashesOf(extended),
    );
    expect(hashesOf(await runFolder().run(args, "2"))).not.toEqual(first);
  });
});

describe("the manifest", () => {
  test("records each arm's settings, suite and versions, and no address", async () => {
    const { mock, flags } = await mockAgent();
    const { run, manifest } = runFolder();
    const suite = suiteFile(corridor());
    await run(CAREFUL, "--suite", suite);
    const [row] = (await run(flags, "--suite", suite, "--preset", "paper")).rows;
    expect(manifest()).toMatchObject({
      format: "forage-run/1",
      arms: [
        { agent: { kind: "baseline" }, maps: 1, repeats: 1, seed: "0" },
        {
          agent_settings: { protocol: "text" },
          condition: { memory: "none", max_batch: 1 },
          suite: { hash: row.condition.suite, source: suite },
          versions: { product: expect.any(String), metric: 1, wording: row.condition.wording },
        },
      ],
    });
    expect(JSON.stringify(manifest())).not.toContain(mock.origin);
  });

  test("of a folder in the first format resumes, with its seed", async () => {
    const { out, run } = runFolder();
    cpSync(join(ROOT, "tests", "fixtures", "run-1"), out, { recursive: true });
    const [{ versions }] = recordsOf(logsIn(out)[0]);
    const { rows, stderr } = await run(RANDOM, "--suite", suiteFile(corridor()), "--repeats", "2");
    // Under new wording, it is another condition.
    expect(stderr.includes("1 done before")).toBe(versions.wording === rows[0].condition.wording);
    expect(new Set(logsIn(out).map((path) => recordsOf(path)[0].seed))).toEqual(new Set(["kept"]));
  });

  test.each([
    ['{"format":"forage-run/2"}', "Upgrade forage"],
    ['{"format":"forage-run/1","arms":[{"id":1}]}', "arms[0].id"],
    ["{", "not valid JSON"],
  ])("%s is refused, and kept", async (text, message) => {
    const { out, attempt } = runFolder();
    mkdirSync(out);
    writeFileSync(join(out, "run.json"), text);
    const { code, stderr } = await attempt(CAREFUL);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(message) });
    expect(readFileSync(join(out, "run.json"), "utf8")).toBe(text);
  });
});

test("the manual prints the strategy sentences as agents get them", () => {
  const page = readFileSync(join(ROOT, "docs", "experiments.md"), "utf8");
  for (const sentence of Object.values(STRATEGY_SENTENCES)) expect(page).toContain(sentence);
});

describe("bad usage", () => {
  test.each([
    [["--agent", "a=baseline:random_walk", "--agent", "a=baseline:goal_revisit"], "a label of its own"],
    [["--agent", "random_walk"], "Use baseline:NAME"],
    [[...CAREFUL, "--strategy", "base,explore"], '--strategy cannot be "explore"'],
    [[...CAREFUL, "--memory", "none,"], "--memory has an empty value"],
    [[...CAREFUL, "--jobs", "0"], "--jobs cannot be"],
    [[...CAREFUL, "--timeout", "soon"], "--timeout cannot be"],
    [[...CAREFUL, "--repeats", "1000000"], "the limit is 1000000"],
  ])("%j is refused before anything is written", async (args, message) => {
    const { out, attempt } = runFolder();
    expect(await attempt(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(existsSync(out)).toBe(false);
  });

  test("a label keeps its agent for the life of a folder", async () => {
    const { run, attempt } = runFolder();
    await run("--agent", "a=baseline:random_walk", "--limit", "1");
    expect((await attempt("--agent", "a=baseline:goal_revisit")).stderr).toContain(
      "a label of its own, or choose another --out",
    );
  });

  test("a label with only faults and no step passes to the corrected agent, and they are not pooled", async () => {
    const { flags, mock } = await mockAgent({ script: [{ status: 500 }] });
    const { run, attempt, out, manifest } = runFolder();
    const as = (id) => [
      "--agent",
      `mine=model:compatible/${id}`,
      ...flags.slice(2),
      "--suite",
      suiteFile(corridor()),
    ];
    expect((await attempt(as("typo"))).rows).toMatchObject([{ fault: "server_error", steps: 0 }]);
    const [stale] = logsIn(out);
    await run(as("right"), "--dry-run");
    expect([existsSync(stale), mock.requests.length]).toEqual([true, 1]);

    expect((await run(as("right"), "--token-budget", "9999")).stderr).toContain("Moved 1 log with no result");
    expect((await evaluateJson(out)).groups).toMatchObject([{ agent: "mine", episodes: 1, faults: 0 }]);
    expect(manifest().arms.map(({ agent }) => agent.name)).toEqual(["compatible/right"]);
    expect(logsIn(out)).toHaveLength(2);
  });

  test("a missing program is reported before any play is announced", async () => {
    const { stderr } = await runFolder().attempt("--agent", "command:no-such-program-here");
    expect(stderr).toMatch(/^error: .* is not a program/);
  });
});

describe("--dry-run", () => {
  test("needs no key, writes nothing, and counts less for a short history", async () => {
    const { out } = runFolder();
    const args = ["run", "--agent", "model:openai/x", "--history", "all,1", "--out", out, "--dry-run"];
    const options = { env: { OPENAI_API_KEY: "" } };
    expect((await forage(args, options)).stdout).toMatch(/quick-01.*In all: 20 episodes, roughly [\d,]+ to/s);
    const { episodes } = JSON.parse((await forage([...args, "--format", "json"], options)).stdout);
    const [all, short] = episodes.filter(({ map_id }) => map_id === "quick-10");
    expect(short.tokens).toBeLessThan(all.tokens / 2);
    expect(all.tokens).toBeLessThan(all.tokens_at_full_budget);
    expect(existsSync(out)).toBe(false);
  });

  test("shows a setting that only one of the agents has", async () => {
    const agents = ["--agent", "model:openai/x", "--agent", "baseline:frontier_revisit"];
    const args = [...agents, "--temperature", "0.3", "--limit", "1", "--out", runFolder().out];
    const { stdout } = await forage(["run", ...args, "--dry-run"]);
    expect(stdout).toMatch(/^model:openai\/x: .*\n {2}Settings: temperature=0\.3\.$/m);
    expect(stdout.match(/Settings:/g)).toHaveLength(1);
  });

  test.each(["json", "jsonl", "csv"])("a label stays text in %s", async (format) => {
    const args = ["--agent", "a\u009bb=baseline:frontier_revisit", "--limit", "1", "--out", runFolder().out];
    const { stdout } = await forage(["run", ...args, "--dry-run", "--format", format]);
    expect(stdout).toContain("a\\u009bb");
    expect(stdout).not.toContain("\u009b");
  });

  test("lists only what is left", async () => {
    const { run, contents } = runFolder();
    await run(CAREFUL, "--map", "quick-01");
    const before = contents();
    const { rows } = await run(CAREFUL, "--map", "quick-01", "--map", "quick-02", "--dry-run");
    expect(rows).toMatchObject([{ map_id: "quick-02", replicate: 0, tokens: 0 }]);
    expect(contents()).toEqual(before);
  });
});
