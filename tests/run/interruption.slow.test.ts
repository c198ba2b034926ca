import { existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { Random } from "../../src/suite/generate/random.js";
import { forage, startForage } from "../support/cli.js";
import { logsIn, recordsOf, suiteFile } from "../support/files.js";
import { TURN_USAGE } from "../support/mock-model.js";
import { CAREFUL, corridor, mockAgent, RANDOM, runFolder } from "./support.js";

const TURN_TOKENS = TURN_USAGE.input + TURN_USAGE.output;
const hasSignals = process.platform !== "win32";
const until = (check) => vi.waitUntil(check, { timeout: 120_000, interval: 2 });
const countLogs = (out) =>
  existsSync(join(out, "logs"))
    ? readdirSync(join(out, "logs")).filter((name) => name.endsWith(".jsonl")).length
    : 0;

describe("a run of baselines", () => {
  const args = [
    ...RANDOM,
    "--agent",
    "baseline:noisy:0.2:0.2",
    "--agent",
    "baseline:random_revisit",
    "--repeats",
    "3",
  ];
  let unbroken = null;
  const unbrokenRows = async () => {
    unbroken ??= (await runFolder().run(args, "--jobs", "1")).rows;
    return unbroken;
  };

  test.each(["1", "4"])("killed at random with --jobs %s ends as one that never stopped", async (jobs) => {
    const { out, run } = runFolder();
    const random = new Random([jobs]);
    for (let kills = 0; kills < 3; kills++) {
      const target = Math.min(90, countLogs(out) + random.between(1, 20));
      const { child, done } = startForage(["run", ...args, "--jobs", jobs, "--out", out]);
      await until(() => countLogs(out) >= target);
      child.kill("SIGKILL");
      await done;
    }
    expect((await run(args, "--jobs", jobs)).rows).toEqual(await unbrokenRows());
  });

  test("with every log cut at a random byte ends as one that never stopped", async () => {
    const { out, run } = runFolder();
    const names = [
      "random_walk",
      "random_revisit",
      "online_planner",
      "balanced_utility",
      "noisy:.3:.3",
      "forgetful:9",
    ];
    const all = [...names.flatMap((name) => ["--agent", `baseline:${name}`]), "--names", "symbolic"];
    const whole = await run(all);
    const random = new Random(["cuts"]);
    for (const path of logsIn(out)) truncateSync(path, random.between(0, readFileSync(path).length - 2));
    const resumed = await run(all);
    expect(resumed.stderr).toContain("Playing 60 episodes");
    expect(resumed.rows).toEqual(whole.rows);
  });

  test.runIf(hasSignals).each(["1", "2"])(
    "hears Ctrl-C in an endless episode, with --jobs %s",
    async (jobs) => {
      const { out } = runFolder();
      // With one observation in mind, it paces between two cells for ever.
      const suite = suiteFile(...[9, 10].map((length) => ({ ...corridor(length), budget: 10_000_000 })));
      const { child, done } = startForage([
        "run",
        "--agent",
        "baseline:forgetful:1",
        "--suite",
        suite,
        "--jobs",
        jobs,
        "--out",
        out,
      ]);
      await until(() => countLogs(out) > 0);
      child.kill("SIGINT");
      expect(await done).toMatchObject({ code: 130, stderr: expect.stringContaining("2 episodes left") });
      expect(recordsOf(logsIn(out)[0]).at(-1)).toMatchObject({
        type: "end",
        reason: "interrupted",
        fault: true,
      });
    },
  );

  test("does not play over a log that was changed", async () => {
    const { out, run, attempt, contents } = runFolder();
    await run(CAREFUL, "--limit", "1");
    const [path] = logsIn(out);
    writeFileSync(path, readFileSync(path, "utf8").split("\n").toSpliced(4, 1).join("\n"));
    const before = contents();
    expect(await attempt(CAREFUL, "--limit", "1")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("line 5"),
    });
    expect(contents()).toEqual(before);
  });
});

describe("a run of a model", () => {
  const suite = () => ["--suite", suiteFile(corridor(4), corridor(5))];

  test("counts a fault apart, exits with 1, and goes on in the same log", async () => {
    const { flags, mock } = await mockAgent({ script: [undefined, { status: 503 }] });
    const { out, attempt, run } = runFolder();
    const first = await attempt(flags, suite());
    expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining("1 episode left") });
    expect(first.rows).toMatchObject([{ fault: expect.any(String), steps: 1 }, { success: true }]);

    const { rows } = await run(flags, suite());
    expect(rows.map((row) => [row.success, row.steps, row.fault])).toEqual([
      [true, 3, undefined],
      [true, 4, undefined],
    ]);
    expect(mock.requests).toHaveLength(3 + 4 + 1);
    expect(logsIn(out)).toHaveLength(2);
  });

  test("never plays the agent's own failure again", async () => {
    const { flags, mock } = await mockAgent({ script: [{ fault: "overflow" }] });
    const { run } = runFolder();
    await run(flags, suite());
    const { rows, stderr } = await run(flags, suite());
    expect(stderr).toContain("Nothing to do");
    expect(rows[0]).toMatchObject({ success: false, failure: "context_overflow" });
    expect(mock.requests).toHaveLength(1 + 4);
  });

  test("stops at once on a bad key, ends what is under way, and blames no episode", async () => {
    const { flags, mock } = await mockAgent({ script: [{ fault: "hang" }, { fault: "bad_key" }] });
    const { attempt, run } = runFolder();
    const args = [...flags, ...suite(), "--repeats", "2", "--jobs", "2"];
    expect((await attempt(args)).code).not.toBe(0);
    expect(mock.requests).toHaveLength(2);
    expect((await run(args)).rows.map((row) => row.success)).toEqual([true, true, true, true]);
  });

  test("checks every agent before any plays", async () => {
    const { out } = runFolder();
    const args = ["run", ...CAREFUL, "--agent", "model:openai/x", "--out", out];
    const { stderr } = await startForage(args, { env: { OPENAI_API_KEY: "" } }).done;
    expect(stderr).toContain("OPENAI_API_KEY");
    expect(existsSync(out)).toBe(false);
  });

  test("keeps a second run out of its folder, and plays --jobs episodes at once", async () => {
    const { flags, mock } = await mockAgent({ script: () => ({ fault: "hang" }) });
    const { out, attempt } = runFolder();
    startForage(["run", ...flags, "--jobs", "3", "--out", out]);
    await until(() => mock.requests.length === 3);
    expect(await attempt(CAREFUL)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("in use by another"),
    });
    expect(mock.requests).toHaveLength(3);
  });

  test("stops at --token-budget inside an episode, and counts what earlier runs spent", async () => {
    const { flags, mock } = await mockAgent();
    const { attempt, run } = runFolder();
    const within = (turns) => [
      ...flags,
      ...CAREFUL,
      ...suite(),
      "--token-budget",
      String(turns * TURN_TOKENS),
    ];
    for (const turns of [2, 2, 5]) {
      const { code, stderr, rows } = await attempt(within(turns));
      expect({ code, stderr }).toEqual({
        code: 1,
        stderr: expect.stringContaining(`${turns * TURN_TOKENS} tokens spent`),
      });
      expect(mock.requests).toHaveLength(turns);
      expect(rows.filter((row) => row.agent.startsWith("baseline") && row.success)).toHaveLength(2);
    }
    expect((await run(within(7))).rows.map((row) => row.success)).toEqual([true, true, true, true]);
  });
});

describe("an agent that keeps meeting faults", () => {
  const maps = () => ["--suite", suiteFile(...[4, 5, 6, 7, 8, 9, 10].map(corridor))];

  test("is played no further after five with no step gained, and the same command resumes", async () => {
    const { flags, mock } = await mockAgent({ script: Array(5).fill({ status: 500 }) });
    const { out, run } = runFolder();
    const args = [...flags, ...maps()];
    const { code, stdout, stderr } = await forage(["run", "--out", out, ...args]);
    expect([code, mock.requests.length]).toEqual([1, 5]);
    expect(stderr).toMatch(/is played no further: 5 episodes in a row.*7 episodes left/s);
    expect(stdout).toContain("these figures are not final");
    expect(stdout).not.toContain("No episode ended early");
    expect((await run(args)).rows.map(({ success }) => success)).toEqual(Array(7).fill(true));
  });

  test("goes on while its episodes gain steps, but not for steps of an earlier run", async () => {
    const { flags, mock } = await mockAgent({ script: ({ step }) => (step > 0 ? { status: 500 } : {}) });
    const { attempt } = runFolder();
    const args = [...flags, ...maps()];
    expect((await attempt(args)).rows.map(({ steps }) => steps)).toEqual(Array(7).fill(1));
    await attempt(args);
    expect(mock.requests).toHaveLength(14 + 5);
  });
});

test("an episode that --token-budget stops is not said to have met a fault", async () => {
  const { flags } = await mockAgent();
  const args = [...flags, "--suite", suiteFile(corridor()), "--token-budget", "1"];
  const { stdout, stderr } = await forage(["run", "--out", runFolder().out, ...args]);
  expect(stdout).toContain("1 episode stopped with the run, and not counted.");
  expect(stdout + stderr).not.toMatch(/\bfault/i);
});
