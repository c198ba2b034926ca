import { describe, expect, test } from "vitest";
import { forageInTerminal, TMUX } from "../play/tmux.js";
import { ONE_STEP } from "../support/maps.js";
import { movesOn, TRIP, TWO_ERRORS } from "./support.js";

const ESCAPE = "\x1b";

describe.skipIf(!TMUX)("in a pseudo-terminal", () => {
  test("it plays to its end by itself, and leaves the last picture on a restored terminal", async () => {
    const { restored, sees, screen } = forageInTerminal(["replay", ...movesOn(ONE_STEP, "R")], {
      env: ["NO_COLOR=1"],
    });
    expect(await restored()).toBe(0);
    await sees("Reached the goal after 1 of");
    expect(screen("-e")).not.toContain(ESCAPE);
  });

  test("keys go from error to error, step, and play on", async () => {
    const { press, sees, screen, modes, restored } = forageInTerminal([
      "replay",
      ...movesOn(TRIP, TWO_ERRORS),
      "--step",
      "1",
    ]);
    await sees("Step 1, up");
    expect(modes()).toBe("alternate=1 cursor=0 wrap=0");
    press("n", "n");
    await sees(
      /Step 13, down: exploitation error\s+Came no closer to the goal, which was ready\. Acceptable: left\./,
    );
    expect(screen()).toContain("←  @");
    expect(screen("-e")).toContain("38;5;166m");
    press("p", "Left");
    await sees("Step 3, right");
    press("End", "Left", "Space");
    expect(await restored()).toBe(0);
    await sees("Reached the goal after 17 of");
  });

  test.each([
    ["q", ({ press }) => press("q"), 0],
    ["Ctrl-C", ({ press }) => press("C-c"), 130],
    ["SIGTERM", ({ signal }) => signal("SIGTERM"), 143],
  ])("%s in the middle of playing restores the terminal", async (_name, stop, status) => {
    const terminal = forageInTerminal(["replay", ...movesOn({ ...TRIP, budget: 500 }, "L".repeat(500))]);
    await terminal.sees("Walked into a wall.");
    stop(terminal);
    expect(await terminal.restored()).toBe(status);
  });
});
