import { readdirSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { evaluateRows, forage } from "../support/cli.js";
import { logsIn, scratchDir, scratchFile, suiteFile } from "../support/files.js";
import { ERRAND, field, TWO_STEPS } from "../view/maps.js";
import { playInTerminal, TMUX } from "./tmux.js";

const ESCAPE = "\x1b";

test("without a terminal it says so, and leaves no log", async () => {
  const logDir = scratchDir();
  const result = await forage(["play", "--log-dir", logDir]);
  expect(result).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("interactive terminal"),
  });
  expect(readdirSync(logDir)).toEqual([]);
});

describe.skipIf(!TMUX)("in a pseudo-terminal", () => {
  test("a suite is played to its end, with the errors replayed, and the log scores those moves", async () => {
    const { press, sees, screen, modes, restored, logDir } = await playInTerminal([ERRAND, TWO_STEPS]);
    await sees("Goal: Gate");
    expect(modes()).toBe("alternate=1 cursor=0 wrap=0");
    expect(screen()).not.toContain("Key");
    expect(screen("-e")).toContain(ESCAPE);
    press("Up", "d");
    await sees("Gate (waiting: needs Key)");
    press("l", "Right", "Left", "Right");
    await sees("Step 6");
    expect(screen()).toContain("Gate (ready)");
    expect(screen()).not.toContain("error");
    press("a", "h", "h");
    await sees("Exploitation errors: 25.0%");
    press("r");
    await sees(/Step 6, right: exploitation error\s+Came no closer to the goal.* Acceptable: left\./);
    expect(screen()).toContain("*←@ B×");
    press("n", "d", "g", "x", "g", "y");
    await sees("Given up after 1 step.");
    press("Enter");

    expect(await restored()).toBe(0);
    await sees("You solved 1 of 2 in 9 steps.");
    const rows = await evaluateRows(logDir, "--steps");
    expect(rows).toMatchObject([
      { agent: "human", success: true, exploitation_errors: 1, condition: { player: "human" } },
      { terminated_reason: "gave_up", steps: 1 },
    ]);
    expect(rows[0].verdicts.map(({ action }) => action[0]).join("")).toBe("urrrlrll");
  });

  test("a large map scrolls at any size, in no colour under NO_COLOR, and a session resumes", async () => {
    const goal = `宝${ESCAPE}[31m`;
    const suite = suiteFile({ ...field(60), goal, tasks: { [goal]: { at: [59, 59] } } });
    const args = ["--session", "lunch", "--feedback", "step"];
    const first = await playInTerminal(suite, { args, env: ["NO_COLOR=1"] });
    await first.sees("Goal: 宝\\u001b[31m");
    first.press("a");
    await first.sees("Walked into a wall.");
    first.press("wd".repeat(50));
    await first.sees("Step 101");
    expect(first.screen()).toMatch(/^[░ ?]*@/m);
    expect(first.screen("-e")).not.toContain(ESCAPE);
    first.resize(30, 10);
    await first.sees("Make the terminal");
    first.resize(40, 14);
    await first.sees(/^[░ ?]*@[\s\S]*q: quit/m);
    first.press("q");
    expect(await first.restored()).toBe(0);
    await first.sees("--session lunch");
    await first.sees("Left out here: 1 unfinished map");

    const second = await playInTerminal(suite, { args, logDir: first.logDir });
    await second.sees("Step 101");
    second.press("kl".repeat(9));
    await second.sees("Solved in 119 steps.");
  });

  test("the totals say how many maps were skipped, which evaluate does not count", async () => {
    const { press, sees, restored, logDir } = await playInTerminal([ERRAND]);
    await sees("Step 0");
    press("g", "y", "q");
    expect(await restored()).toBe(0);
    await sees("Left out here: 1 map with no move");
    expect(await evaluateRows(logDir)).toEqual([]);
  });

  test("the voxel world is drawn in half blocks, or refused where there is no colour", async () => {
    const args = ["--world", "voxel"];
    const { press, sees } = await playInTerminal([TWO_STEPS], { args });
    await sees("▀".repeat(40));
    press("Right", "Up", "Up");
    await sees("Solved in 3 steps.");

    const plain = await playInTerminal([TWO_STEPS], { args, env: ["NO_COLOR=1"] });
    expect(await plain.restored()).toBe(2);
    await plain.sees("needs a terminal with 256 colours");
  });

  test.each([
    ["Ctrl-C", ({ press }) => press("C-c"), 130],
    ["SIGTERM", ({ signal }) => signal("SIGTERM"), 143],
    ["SIGHUP", ({ signal }) => signal("SIGHUP"), 129],
    ["a crash", ({ signal }) => signal("SIGUSR2"), 1],
  ])("after %s the terminal is as it was, and the moves are in the log", async (_, end, status) => {
    const crash = scratchFile("crash.mjs", 'process.on("SIGUSR2", () => { throw new Error("crash"); });');
    const terminal = await playInTerminal([ERRAND], { nodeArgs: ["--import", pathToFileURL(crash).href] });
    await terminal.sees("Step 0");
    terminal.press("Up");
    await terminal.sees("Step 1");
    end(terminal);
    expect(await terminal.restored()).toBe(status);
    expect(readdirSync(terminal.logDir)).toHaveLength(1);
    expect(await evaluateRows(terminal.logDir)).toMatchObject([{ steps: 1 }]);
  });

  test("a log that cannot be written ends the game with the reason on the ordinary screen", async () => {
    const { press, sees, restored, logDir } = await playInTerminal([ERRAND]);
    await sees("Step 0");
    rmSync(logsIn(logDir)[0]);
    press("Up", "Up");
    expect(await restored()).toBe(1);
    await sees("error: The log cannot be written");
  });

  test("closing the terminal ends the game, and frees its session", async () => {
    const { sees, close, status, logDir } = await playInTerminal([ERRAND]);
    await sees("Step 0");
    close();
    await status();
    expect(readdirSync(logDir)).toHaveLength(1);
  });
});
