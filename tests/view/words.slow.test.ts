import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../support/browser.js";
import { forage } from "../support/cli.js";
import { logsIn } from "../support/files.js";
import { useChats } from "./chat.js";
import { ERRAND, LONG_HALL, SLOPPY_ERRAND, TWO_ENDS, TWO_STEPS, TWO_WAYS } from "./maps.js";

const FOR_A_MODEL = /request_next_batch|Ask the user|Pass |turn_left/;

describe.skipIf(!CHROMIUM)("what the view says to a newcomer", () => {
  const open = useChats();

  test("the rules are there at any step, and explain the signs, the errors and the budget", async () => {
    const { press, button, text, sees, view } = await open([ERRAND], ["--feedback", "end"]);
    await press("w");
    expect(await text("#key")).toContain("not yet visited");
    await button("Rules").click();
    const rules = await text("#rules");
    for (const words of [
      "A ? is an open cell",
      "hidden on purpose",
      "find new ground",
      "knew of a ready task",
      "forgets nothing",
    ])
      expect(rules).toContain(words);
    await press("d", "?");
    await sees("Step 2");
    expect(await view.locator("#rules dl").isVisible()).toBe(false);
  });

  test("in the voxel world it says that a turn costs a step", async () => {
    const { press, text } = await open([ERRAND], ["--world", "voxel", "--feedback", "end"]);
    await press("w", "w", "?");
    expect(await text("#hint")).toContain("walk or turn, a step each");
    expect(await text("#key")).toContain("A turn costs a step.");
    expect(await text("#rules")).toContain("Each turn costs a step");
    expect(await text("#news")).toContain("turn right");
  });

  test("needs, endings and the end of the suite are worded rightly", async () => {
    const { press, sees, text, button } = await open([TWO_WAYS, TWO_STEPS]);
    await press("d", "d");
    expect(await text("#tasks small >> nth=0")).toBe("waiting: needs Key");
    await press(..."ddaa", "n", "w");
    await sees("A wall is in the way. It cost a step.");
    await press(..."wwwww");
    expect(await text("#news")).toBe("Not solved: the budget of 6 steps ran out. That was the last map.");
    await button("Earlier map").click();
    await sees("Solved in 6 steps.");
    expect(await text("#news")).not.toContain("last map");
  });

  test("no message that was meant for the model is passed on", async () => {
    const { model, press, holdCalls, text, sees, show, raw, logDir } = await open([TWO_STEPS]);
    const refused = await show({ result: await raw("request_next_batch", { session: "lost" }) });
    expect(await refused.text("#notice")).toContain('There is no session "lost". Ask it for one again.');

    await press("d");
    const polls = holdCalls((params) => params.arguments.since !== undefined);
    await polls.held;
    await model(1, "right");
    await press("d");
    expect(await text("#notice")).toContain("has ended");
    expect(await text("#notice")).not.toMatch(FOR_A_MODEL);

    const log = logsIn(logDir).find((path) => !path.includes("stray"));
    writeFileSync(log, "damaged\ndamaged\n");
    polls.release();
    await sees('You need to run "forage evaluate" on it.');
    rmSync(log);
    await sees("Ask for a new map.");
    expect(await text("#notice")).not.toMatch(FOR_A_MODEL);
  });

  test("at 360 px the longest message is whole, and the buttons stay where they are", async () => {
    const { press, view, button, text } = await open([TWO_ENDS], ["--feedback", "end"], { width: 360 });
    const pad = await button("left").boundingBox();
    await press(..."dadad");
    expect(await text("#news")).toMatch(/same ground a third time.*(Acceptable|Way out): /);
    const overflow = (element) => element.scrollHeight - element.clientHeight;
    expect(await view.locator("#news").evaluate(overflow)).toBe(0);
    expect(await button("left").boundingBox()).toEqual(pad);
    expect(await view.locator("html").evaluate((root) => root.scrollWidth)).toBe(360);
  });

  test("on a large map, a task in the list leads to its place, and the whole map's letters can be read", async () => {
    const { person, view, sees, button, press } = await open([LONG_HALL], [], { width: 360 });
    const letters = view.locator("#map .task-text");
    await person(1, ...Array(39).fill("right"));
    await sees("Step 39");
    expect(await letters.allTextContents()).toEqual(["B"]);
    await view.getByRole("button", { name: /Gate/ }).click();
    await sees("Gate (ready) is 38 left on the map.");
    expect(await letters.allTextContents()).toEqual(["*"]);
    expect(await view.locator("#pointer").count()).toBe(1);
    await press("a");
    expect(await letters.allTextContents()).toEqual(["B"]);
    await press("t", "t");
    await sees("Key (done) is 1 right on the map.");

    await button("Whole map").click();
    const pixelsOf = (texts) => texts.map((text) => text.getAttribute("font-size") * text.getScreenCTM().a);
    const sizes = await letters.evaluateAll(pixelsOf);
    expect(sizes).toHaveLength(2);
    expect(Math.min(...sizes)).toBeGreaterThan(8);
  });
});

describe.skipIf(!CHROMIUM)("the end of a map in the view", () => {
  const open = useChats();

  test("gives the measures of forage diagnose, and draws the shortest finish beside the person's", async () => {
    const { person, view, sees, text, button, logDir } = await open([ERRAND], ["--feedback", "end"]);
    await person(1, ...SLOPPY_ERRAND);
    await sees("Solved in 9 steps.");
    const { episodes } = JSON.parse((await forage(["diagnose", logDir, "--format", "json"])).stdout);
    expect(episodes).toMatchObject([
      { search_steps: 4, finish_steps: 5, shortest_finish: 2, detour_steps: 3 },
    ]);
    const words = await text("#diagnosis");
    expect(words).toMatch(
      /Search\s+4 steps.*\sFinish\s+5 steps more\. The shortest way known by then took 2,/,
    );
    expect(words).toMatch(
      /Detours\s+3 steps.*\sErrors\s+1 of 2 hit a wall.*\sPattern\s+.*too few to name a cause/,
    );

    const cellsOf = async (kind) => {
      const numbers = (await view.locator(`#map .${kind}-route polyline`).getAttribute("points")).split(" ");
      return numbers.filter((_, index) => index % 4 === 2).map((x) => Math.round(x));
    };
    expect([await cellsOf("taken"), await cellsOf("shortest")]).toEqual([
      [2, 3, 2, 1],
      [2, 1],
    ]);
    await button("Your finish").click();
    expect(await view.locator("#map .route").count()).toBe(1);
  });

  test("says where a failure stopped, and names a fitted cause only from enough errors, as a likeness", async () => {
    const maps = Array(2).fill(LONG_HALL);
    const { person, press, sees, text } = await open(maps, ["--feedback", "end"]);
    const dither = async (number) => {
      await person(number, "right", "right", ...Array(12).fill(["left", "right"]).flat());
      await sees("Step 26");
      await press("g", "y");
    };
    await dither(1);
    expect(await text("#diagnosis")).toMatch(
      /You never found enough tasks to win\.[\s\S]*too few to name a cause/,
    );
    await press("n");
    await dither(2);
    expect(await text("#diagnosis")).toMatch(
      /Pattern in 2 maps\s+[\d.]+% of your errors look as if .* not what you thought/,
    );
  });

  test("has no diagnosis under --feedback none", async () => {
    const { person, view, sees } = await open([ERRAND]);
    await person(1, ...SLOPPY_ERRAND);
    await sees("Solved in 9 steps.");
    expect(await view.locator("#diagnosis, .route").count()).toBe(0);
  });
});
