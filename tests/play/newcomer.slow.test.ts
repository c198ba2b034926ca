import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evaluateJson, evaluateRows } from "../support/cli.js";
import { serve } from "../support/client.js";
import { scratchDir, suiteFile } from "../support/files.js";
import {
  ERRAND,
  LONG_HALL,
  SLOPPY_ERRAND,
  TWO_ENDS,
  TWO_STEPS,
  TWO_WAYS,
  WON_AT_START,
} from "../view/maps.js";
import { playInTerminal, TMUX } from "./tmux.js";

const keysOf = (moves) => moves.map((move) => move[0].toUpperCase() + move.slice(1));
const oneLine = (screen) => screen.replace(/\s+/g, " ");

describe.skipIf(!TMUX)("a newcomer in the terminal", () => {
  test("reads the rules at any step, and spends nothing there or on a screen too small to play on", async () => {
    const { press, sees, screen, resize, restored, logDir } = await playInTerminal([ERRAND]);
    await sees("Press ? for the rules.");
    press("w", "?");
    await sees("Baseline:");
    for (const words of ["A ? is an open cell", "hidden on purpose", "find new ground", "when the map ends"])
      expect(oneLine(screen())).toContain(words);
    resize(40, 14);
    await sees("more lines");
    press(...Array(20).fill("Down"));
    await sees("Signs:");
    press("x");
    await sees("Tasks found");
    resize(30, 10);
    await sees("Make the terminal");
    press("d", "d", "q");
    expect(await restored()).toBe(0);
    expect(await evaluateRows(logDir)).toMatchObject([{ steps: 1 }]);
  });

  test("is told in the voxel world that a turn costs a step", async () => {
    const { press, sees } = await playInTerminal([ERRAND], {
      args: ["--world", "voxel", "--feedback", "step"],
    });
    await sees("walk or turn, a step each");
    press("w", "w");
    await sees("turn right.");
    press("?");
    await sees("Each turn costs a step");
  });

  test("sees a whole message on the smallest screen, and replays errors in play at no cost", async () => {
    const { press, sees, resize, screen } = await playInTerminal([TWO_ENDS], {
      args: ["--feedback", "step"],
    });
    await sees("Step 0");
    resize(40, 14);
    press("wdadad");
    await sees(/Step 6, right[\s\S]*q: quit/);
    expect(oneLine(screen())).toMatch(/@.*same ground a third time.*(Acceptable|Way out): [a-z ()]+\./);
    press("r");
    await sees("Before step 1");
    press(...Array(9).fill("Right"));
    await sees("Before step 6");
    press("Escape");
    await sees("Step 6   Goal");
  });

  test("is led from a task to its place on a large map", async () => {
    const { press, sees, screen } = await playInTerminal([LONG_HALL]);
    await sees("Step 0");
    press("d".repeat(39));
    await sees("Step 39");
    expect(screen()).not.toMatch(/^ *█.*\*!/m);
    press("t");
    await sees("Gate (ready) is 38 left on the map.");
    expect(screen()).toContain("*<");
    press("a");
    await sees(/^ +@ B✓/m);
  });

  test("reads right words for needs, endings, the suite's end and the totals", async () => {
    const { press, sees, screen, restored } = await playInTerminal([TWO_WAYS, TWO_STEPS, WON_AT_START]);
    await sees("Step 0");
    press("dd");
    await sees("Gate (waiting: needs Key)");
    press("ddaan", "w");
    await sees("A wall is in the way. It cost a step.");
    press("g", "g", "y", "wwwww");
    await sees("Not solved: the budget of 6 steps ran out.");
    expect(screen()).not.toContain("last map");
    press("n");
    await sees("Won at the start, with no move. That was the last map.");
    press("q");
    await restored();
    await sees("Totals of this session: 3 finished maps.");
  });

  test("is told of a damaged log in words for a person", async () => {
    const logDir = scratchDir();
    writeFileSync(join(logDir, "lunch.jsonl"), "damaged\ndamaged\n");
    const { restored, screen } = await playInTerminal([ERRAND], { logDir, args: ["--session", "lunch"] });
    expect(await restored()).toBe(2);
    expect(screen()).toMatch(/lunch\.jsonl, line 1/);
    expect(screen()).not.toContain("Ask the user");
  });

  test("gets a diagnosis at the end, with the shortest finish beside their own", async () => {
    const { press, sees, screen } = await playInTerminal([ERRAND]);
    await sees("Step 0");
    press(...keysOf(["up", "right", "right", "right", "left", "left"]));
    await sees("No way known by then was shorter.");
    expect(screen()).toMatch(/Your finish, from @ +The shortest/);

    const ring = { ...ERRAND, rows: ["....", ".##.", "...."], start: [0, 2], budget: 30 };
    const tasks = { Gate: { at: [1, 2], needs: [["Key"]] }, Key: { at: [3, 2] } };
    const round = await playInTerminal([{ ...ring, tasks }]);
    await round.sees("Step 0");
    round.press("dddssaaawwd");
    await round.sees("Solved in 11 steps.");
    expect(oneLine(round.screen())).toMatch(
      /Search: 3 steps.* Finish: 8 steps more\. The shortest way known by then took 2,/,
    );
    expect(round.screen()).toMatch(/┌─.*\*! {2}B@.* \*!──B@/);
    expect(round.screen()).toMatch(/│ ████│ .*\n.*└─────┘ [^└]*$/);
  });

  test("gets none under --feedback none", async () => {
    const { press, sees, screen } = await playInTerminal([ERRAND], { args: ["--feedback", "none"] });
    await sees("Step 0");
    press(...keysOf(SLOPPY_ERRAND), "r");
    await sees("Solved in 9 steps.");
    expect(screen()).not.toMatch(/error|shortest/i);
  });

  test("is never pooled with one whom the view coached under the same flags", async () => {
    const suite = suiteFile(TWO_STEPS);
    const { press, sees, restored, logDir } = await playInTerminal(suite);
    await sees("Step 0");
    press("add", "q");
    await restored();
    const args = ["--view", "--feedback", "end", "--agent-name", "human", "--suite", suite];
    const { next, call } = await serve({ args, logDir });
    const [{ episode }] = (await next()).episodes;
    for (const direction of ["left", "right", "right"]) await call("view_move", { episode, direction });

    const conditions = (await evaluateJson(logDir)).groups.map(({ condition }) => condition);
    const plain = conditions.find(({ coached }) => !coached);
    expect(conditions).toHaveLength(2);
    expect(conditions).toContainEqual({ ...plain, coached: true });
  });
});
