import { describe, expect, onTestFinished, test } from "vitest";
import { TASK_STATES } from "../../src/trace/scene.js";
import { playInTerminal, TMUX } from "../play/tmux.js";
import { goTo, useReports } from "../report/support.js";
import { CHROMIUM, launchChromium } from "../support/browser.js";
import { forage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { openView } from "../view/host.js";
import { framesOf, replayTo } from "./support.js";

// After five steps to the right, in order of discovery: Zinc is done, Pot and the goal wait, Ore is ready
// because Axe is done, and Tin has not been found.
const MAP = {
  rows: ["......."],
  start: [0, 0],
  goal: "Gate",
  tasks: {
    Zinc: { at: [1, 0] },
    Pot: { at: [2, 0], needs: [["Tin"]] },
    Gate: { at: [3, 0], needs: [["Pot"]] },
    Ore: { at: [4, 0], needs: [["Axe"]] },
    Axe: { at: [5, 0] },
    Tin: { at: [6, 0] },
  },
};
const MOVES = Array(5).fill("right");
const STATES = { A: "active", B: "waiting", "*": "waiting", D: "ready", E: "active" };
const COLOURS = Object.fromEntries(
  Object.entries(STATES).map(([mark, state]) => [mark, TASK_STATES[state].colour]),
);
/** The nearest of a terminal's 256. */
const INDEXES = { active: 152, waiting: 231, ready: 221 };

const signsOn = (map) =>
  map
    .locator(".task-box")
    .evaluateAll((boxes) =>
      Object.fromEntries(boxes.map((box) => [box.parentNode.textContent, box.getAttribute("fill")])),
    );

async function played(names) {
  const server = await serve({ maps: [MAP], args: ["--names", names] });
  const { episodes } = await server.next();
  for (const direction of MOVES) await server.call("move", { episode: episodes[0].episode, direction });
  return server.logDir;
}

describe.each(["given", "symbolic"])("under --names %s a task has one mark and one colour", (names) => {
  test("in text, an SVG and a GIF", async () => {
    const logDir = await played(names);
    const { stdout } = await forage(["replay", logDir]);
    expect(stdout).toContain(" A✓ B  *  D! E@░F░║");

    const svg = String((await replayTo("svg", [logDir])).bytes);
    const signs = [...svg.matchAll(/fill="(#\w+)" d="[^"]*"\/>\n<text[^>]*middle">(.)</g)];
    expect(Object.fromEntries(signs.map(([, colour, mark]) => [mark, colour]))).toEqual({
      ...COLOURS,
      F: TASK_STATES.unseen.colour,
    });

    const faces = Array.from(framesOf((await replayTo("gif", [logDir])).bytes), ({ colourAt }) =>
      [1, 2, 3, 4, 5].map((x) => colourAt(23 + x * 56 + 14, 55 + 14)),
    );
    expect(faces.at(-1)).toEqual(Object.values(COLOURS));
  });

  test.skipIf(!TMUX)("in the terminal game", async () => {
    const { press, sees, screen } = await playInTerminal([MAP], { args: ["--names", names] });
    await sees("Step 0");
    press("d".repeat(5));
    await sees("Step 5");
    for (const [mark, state] of Object.entries(STATES))
      expect(screen("-e")).toContain(`48;5;${INDEXES[state]}m${mark}`);
  });

  describe.skipIf(!CHROMIUM)("in a browser", () => {
    const open = useReports();

    test("in the report", async () => {
      const page = await open([await played(names)]);
      await goTo(page, "#episodes");
      await page.locator(".episodes a[href^='#replay']").click();
      await page.locator(".map").waitFor();
      await page.keyboard.press("End");
      await page.getByText("Step 5 of 5").waitFor();
      expect(await signsOn(page.locator(".map"))).toEqual({ ...COLOURS, F: TASK_STATES.unseen.colour });
    });

    test("in the chat view", async () => {
      const [{ client }, browser] = [
        await serve({ maps: [MAP], args: ["--view", "--names", names] }),
        await launchChromium(),
      ];
      onTestFinished(() => browser.close());
      const { view, press, sees } = await openView(browser, client);
      await press(...MOVES.map(() => "d"));
      await sees("Step 5");
      expect(await signsOn(view.locator(".map"))).toEqual(COLOURS);
    });
  });
});

test("tasks on one cell, which only their names put in order, share a mark", async () => {
  const tasks = { Zinc: { at: [1, 0] }, Axe: { at: [1, 0] }, Ore: { at: [2, 0] }, Gate: { at: [6, 0] } };
  const { next, call } = await serve({ maps: [{ ...MAP, tasks }], args: ["--view"] });
  const [{ episode }] = (await next()).episodes;
  await call("move", { episode, direction: "right" });
  const { scene } = await call("view_move", { episode, direction: "right" });
  expect(scene.tasks.map(({ name, mark }) => `${mark} ${name}`)).toEqual(["A Axe", "A Zinc", "C Ore"]);
});
