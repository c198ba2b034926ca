import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../support/browser.js";
import { actionsOf, useChats } from "./chat.js";
import { ERRAND, field, TWO_STEPS } from "./maps.js";

const isMove = ({ name }) => name === "view_move";
const isPoll = (params) => params.arguments.since !== undefined;
const playersOf = (rows) => rows.map(({ condition, steps }) => [condition.player ?? "agent", steps]);

describe.skipIf(!CHROMIUM)("in the view, nothing is spent by accident", () => {
  const open = useChats();

  test("a move on the model's map asks first, and the model's steps stay marked", async () => {
    const { view, page, model, press, sees, button, text, rows } = await open(
      [ERRAND],
      ["--feedback", "end"],
    );
    await sees("Nobody has moved yet.");
    await model(1, "left", "up");
    await sees("The model is playing.");
    await sees("Step 2");
    await press("ArrowRight", "ArrowRight");
    await sees("It will count as yours, with the model's 2 steps");
    await page.keyboard.press("Enter");
    await view.getByRole("alertdialog").waitFor({ state: "detached" });
    await view.locator("[data-arrow=right]").click();
    await button("Keep watching").click();
    await button("Give up").click();
    await sees("It will count as your failure, with the model's 2 steps");
    await press("Escape");
    expect(playersOf(await rows())).toEqual([["agent", 2]]);

    await press("ArrowRight", "y");
    await model(1, "right");
    await sees("You are playing. It counts as yours, with the model's steps 1–2 and 4");
    await press("ArrowUp");
    expect(await text("#mistakes")).toMatch(
      /^Step 1, left: exploration error, by the model\..*\nStep 5, up: exploration error\./,
    );
    expect(await view.locator("#map .model-route").count()).toBe(2);
    expect(playersOf(await rows())).toEqual([["human", 5]]);
  });

  test("it asks too if the model began since the last poll, or is about to", async () => {
    const { model, press, sees, holdCalls, next, session, rows } = await open([TWO_STEPS, TWO_STEPS]);
    const polls = holdCalls(isPoll);
    await polls.held;
    await model(1, "right");
    await press("ArrowRight");
    await sees("Take over the model's map?");
    await press("n");
    polls.release();
    await model(1, "right");
    await sees("The model played this map.");
    await next({ session });
    await sees("Step 0");
    await press("ArrowRight");
    await sees("Take over the model's map?");
    expect(playersOf(await rows())).toEqual([["agent", 2]]);
  });

  test.each([720, 360])(
    "at %i px, no double click or held key gives up, and playing on disarms",
    async (width) => {
      const { view, page, press, sees, button, settled, rows } = await open([ERRAND, ERRAND], [], { width });
      const question = view.getByRole("alertdialog");
      await press("ArrowUp");
      await button("Give up").dblclick();
      await sees("Give this map up?");
      // The second click of a double click lands on the cell that the question had covered.
      await button("Play on").click();
      await view.locator("[data-arrow=right]").hover();
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
      await press("g");
      await button("right").click();
      await sees("Step 2");
      expect(await question.count()).toBe(0);

      await button("Give up").focus();
      for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down("Enter");
      await page.keyboard.up("Enter");
      expect(await question.count()).toBe(1);
      await press("g", "g", "ArrowRight", "y");
      expect(await question.count()).toBe(0);
      expect(await rows()).toMatchObject([{ steps: 3, terminated_reason: "incomplete" }]);

      await press("g");
      await button("Yes, give up").dblclick();
      await sees("Given up after 3 steps.");
      await button("Next map").dblclick();
      await sees("Step 0");
      await settled();
      expect(await question.count()).toBe(0);
    },
  );

  test("arrows in a list or a replay lead from item to item, and spend no step", async () => {
    const { view, page, press, sees, settled, rows } = await open([ERRAND], ["--feedback", "step"]);
    const type = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key).then(settled);
    };
    await press("a", "s", "w", "w", "d", "d", "d");
    await view.locator("#mistakes button").first().focus();
    await type("ArrowDown");
    await sees("Before step 2");
    await type("ArrowDown", "ArrowDown", "ArrowRight");
    await sees("Before step 4");
    await type("Escape");
    await sees("Step 7");
    await type("r", "ArrowRight", "l", "ArrowLeft");
    await sees("Before step 2");
    await type("Escape");
    await view.locator("#tasks button").first().focus();
    await type("ArrowDown");
    await sees("Key (done) is right here.");
    expect(await rows()).toMatchObject([{ steps: 7 }]);
  });

  test("on a slow host, waiting keys are shown, and dropped by Escape or once they are stale", async () => {
    const { view, page, press, sees, settled, holdCalls, rows } = await open([field(9)]);
    const pileUp = async () => {
      const moves = holdCalls(isMove);
      for (const key of "wdd") await page.keyboard.press(key);
      await moves.held;
      await sees("Sending ↑ → →");
      return () => Promise.resolve(moves.release()).then(settled);
    };
    await page.clock.setFixedTime(0);
    await press("d");
    let answer = await pileUp();
    await page.clock.setFixedTime(2000);
    await answer();
    expect(await view.getByRole("alert").innerText()).toContain("dropped 2 waiting moves");

    answer = await pileUp();
    await page.keyboard.press("Escape");
    await answer();
    expect((await rows()).map(actionsOf)).toEqual([["right", "up", "up"]]);
  });
});

describe.skipIf(!CHROMIUM)("the view keeps up with its session", () => {
  const open = useChats();

  test("opened again, it shows the map in progress, and tells the model of no other", async () => {
    const { press, show, result, page, session } = await open([TWO_STEPS, TWO_STEPS, ERRAND]);
    await press("d", "d", "n", "d", "d", "Enter", "w");
    await page.close();

    const { sees, button, text, told, settled } = await show({ result });
    expect(await text("header")).toMatch(/Step 1[\s\S]*Map 3/);
    await button("Earlier map").click();
    await sees("Solved in 2 steps.");
    await button("Earlier map").click();
    await sees("Map 1");
    await settled();
    expect(await told()).toEqual([expect.stringContaining(`${session}.3 by hand`)]);
    await button("Go to map 3").click();
    await sees("You are playing.");
  });

  test("with several maps open, it follows the model unless the person has turned away", async () => {
    const { next, session, model, sees, button, text } = await open([ERRAND, ERRAND, ERRAND]);
    await next({ session, count: 3 });
    await model(3, "up");
    await sees("Map 3");
    await model(2, "up", "right");
    await sees("Step 2");
    expect(await text("#maps")).toContain("Map 2");

    await button("Earlier map").click();
    await sees("Map 2 is in progress");
    await model(3, "right", "right");
    await sees("Map 3 is in progress");
    expect(await text("#maps")).toContain("Map 1");
    await button("Map 3 is in progress").click();
    await sees("Step 3");
    await button("Give up").click();
    await sees("Give up all 3 open maps?");
  });

  test("the totals say what they cover, also when the model has started another session", async () => {
    const first = await open([TWO_STEPS, TWO_STEPS]);
    await first.press("d", "d", "n", "d", "d");
    await first.sees("Totals of this session: 2 finished maps");
    const second = await first.show();
    await second.press("d", "d");
    expect(await second.text("#standing")).toMatch(
      /this session: 1 finished map[\s\S]*if the model starts another/,
    );
  });
});
