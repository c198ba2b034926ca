import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluateRows, forage } from "../support/cli.js";
import { scratchDir, scratchFile } from "../support/files.js";
import { CORRIDOR } from "../support/maps.js";
import { HOSTILE, HOSTILE_MAP, movesOn, TRIP, TWO_ERRORS } from "./support.js";

const replay = (...args) => forage(["replay", ...args.flat()]);

test("piped, it prints the map, the tasks, the timeline and every step, with no escapes", async () => {
  const { code, stdout, stderr } = await replay(movesOn(TRIP, TWO_ERRORS));
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toContain(
    ["║ ┌─ • ─┬──── •  B✓║", "║ │ ███ *@███ ╵ ███║", "║ ╵ ███ ? ▒▒▒ ? ▒▒▒║", "║███▒▒▒░░░░░░░░░▒▒▒║"].join(
      "\n",
    ),
  );
  expect(stdout).toContain(" *✓ done    goal: Gate (needs B)\n B✓ done    Key");
  expect(stdout).toContain("exploration  ···█·············\nexploitation ············█····");
  expect(stdout).toContain("Exploration: 1 error in 11 steps. Exploitation: 1 error in 6 steps.");
  expect(stdout.match(/ Step \d+/g)).toHaveLength(17);
  expect(stdout.match(/^×.*/gm)).toEqual([
    "× (1, 3)     Step 4, left: exploration error. Came no closer to any unexplored place. Acceptable: right. →",
    "× (4, 3)     Step 13, down: exploitation error. Came no closer to the goal, which was ready. Acceptable: left. ←",
  ]);
});

test("--step shows what was known before that step, with the move made and the acceptable one", async () => {
  const { stdout } = await replay(movesOn(TRIP, TWO_ERRORS), "--step", "13");
  expect(stdout).toContain("║ ┌─ • ─┬─ ←  @  B✓║\n║ │ ███ *!███ × ███║\n║ ╵ ███ ? ▒▒▒░░░▒▒▒║");
  expect(stdout).not.toContain("Step 14");
});

test("in a run it picks the episode with the most errors, or one by handle, map or agent", async () => {
  const run = scratchDir();
  const agents = ["--agent", "sloppy=baseline:noisy:0.2:0.2", "--agent", "neat=baseline:frontier_revisit"];
  await forage(["run", ...agents, "--jobs", "1", "--out", run]);
  const rows = await evaluateRows(run);
  const worst = rows.reduce((a, b) => (b.union_errors > a.union_errors ? b : a));
  const other = rows.find((row) => row.agent === "neat" && row.map_id !== worst.map_id);

  const picked = await replay(run);
  expect(picked.stdout).toContain(`(episode ${worst.id})`);
  expect(picked.stdout.match(/^×/gm)).toHaveLength(worst.union_errors);
  expect(picked.stderr).toMatch(/most errors \(\d+\) among 20 episodes\.\nPick another with --episode/);
  for (const args of [
    [run, "--episode", other.id],
    [`${run}:agent=neat`, "--episode", other.map_id],
  ]) {
    expect(await replay(args)).toMatchObject({
      stdout: expect.stringContaining(`(episode ${other.id})`),
      stderr: "",
    });
  }
});

test.each([
  [["--episode", "try-11"], 'no episode or map "try-11". Did you mean "try-1"?'],
  [["--step", "18"], "from 0 to 17"],
  [["--out", "replay.png"], "End it in .gif"],
])("%j is refused with the way out", async (args, message) => {
  const result = await replay(movesOn(TRIP, TWO_ERRORS), args);
  expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("a path with no episodes, or an episode past the limit, is refused and nothing is written", async () => {
  const out = join(scratchDir(), "replay.gif");
  const endless = movesOn({ ...CORRIDOR, budget: 2_000_000 }, "RL".repeat(500_001));
  for (const [args, message] of [
    [[scratchDir()], "no episodes"],
    [[join(scratchDir(), "missing")], "missing does not exist"],
    [endless, "a replay holds 1,000,000"],
  ]) {
    expect(await replay(args, "--out", out)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
  expect(existsSync(out)).toBe(false);
});

test.skipIf(process.platform === "win32")("it never writes over an input, under any name", async () => {
  const [moves, ...rest] = movesOn(TRIP, TWO_ERRORS);
  const [before, link] = [readFileSync(moves, "utf8"), join(scratchDir(), "link.svg")];
  symlinkSync(moves, link);
  expect(await replay(moves, rest, "--out", link)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("overwrite"),
  });
  expect(readFileSync(moves, "utf8")).toBe(before);
});

test("a bad record is reported, and the good one is still shown", async () => {
  const [moves, ...rest] = movesOn(TRIP, TWO_ERRORS);
  const { code, stdout, stderr } = await replay(
    scratchFile("mixed.jsonl", `${readFileSync(moves)}{"id":"x"}\n`),
    rest,
  );
  expect([code, stdout, stderr]).toEqual([
    2,
    expect.stringContaining("Step 17"),
    expect.stringContaining("line 2"),
  ]);
});

test("names stay text on stdout and stderr", async () => {
  const trajectory = { id: HOSTILE[1], agent: HOSTILE[1], actions: "LRRR" };
  const { stdout, stderr } = await replay(movesOn(HOSTILE_MAP, trajectory, "R"));
  for (const text of [stdout, stderr]) {
    expect(text).toContain("\\u001b[31m\\u0007=1+1");
    expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect(stdout).toMatch(/__proto__\n.*木の剣/s);
});
