import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { Board } from "../../src/worlds/board.js";
import { renderFrame } from "../../src/worlds/voxel/render/frame.js";
import { VOXEL } from "../../src/worlds/voxel/voxel.js";
import { corridors, LOSE, runLogs, trajectories } from "../evaluate/results.js";
import { CHROMIUM } from "../support/browser.js";
import { evaluateJson } from "../support/cli.js";
import { suiteFile } from "../support/files.js";
import { RETURN_TRIP } from "../support/maps.js";
import { goTo, saveSvg, soon, textsOf, useReports } from "./support.js";

const TRIP = [{ id: "trip", ...RETURN_TRIP }];
// The sloppy one hits a wall at step 2, and at step 7 turns away from the goal.
const PLAYS = { careful: ["URRRLL"], sloppy: ["UURRRLRLL"], lost: ["LLLU"] };
const DRAWING_TAGS = ["svg", "title", "rect", "text", "tspan", "g", "path", "line", "circle", "polyline"];

function experiment() {
  const arm = (agent, strategy, tokens, plays) =>
    plays.map((actions, index) => ({
      agent,
      actions,
      map: `map-${index + 1}`,
      flags: { strategy },
      usage: { input_tokens: tokens },
    }));
  const episodes = [
    ...arm("one", "exploration", 900, ["XRR", "RR"]),
    ...arm("one", "base", 500, ["XRR", LOSE]),
    ...arm("two", "base", 100, [LOSE, LOSE]),
  ];
  return [runLogs(suiteFile(...corridors(2)), episodes, { planned: 2 })];
}

describe.skipIf(!CHROMIUM)("the report in Chromium", () => {
  const open = useReports();

  test("the results are the evaluator's, and each chart is saved as an SVG that stands alone", async () => {
    const input = experiment();
    const [page, { fits }] = await Promise.all([open(input), evaluateJson(...input)]);
    await textsOf(page, "[aria-label=Leaderboard] .success b").toEqual(["100.0%", "50.0%", "0.0%"]);
    await page.getByText(`Fit: slope ${fits.exploration.slope.toFixed(3)}`).waitFor();
    await textsOf(page, "figure h3").toContain("Success against tokens");
    await textsOf(page, "[aria-label='What each condition changed'] .success b").toEqual(["+50.0"]);

    const dots = () =>
      page
        .getByLabel("Success by exploration demand", { exact: true })
        .locator("[aria-label=dot] path")
        .count();
    await soon(dots).toBe(6);
    await page.getByRole("checkbox", { name: "3. two" }).uncheck();
    await soon(dots).toBe(4);

    const buttons = await page.getByRole("button", { name: "Save SVG" }).all();
    expect(buttons).toHaveLength(9);
    for (const button of buttons) {
      const { source, tags, text } = await saveSvg(page, button);
      expect(DRAWING_TAGS).toEqual(expect.arrayContaining(tags));
      expect(text).toContain("one, strategy=exploration");
      expect(source).toContain('fill="rgb(0, 114, 178)"');
      expect(source).not.toMatch(/var\(|currentcolor/i);
    }

    await page.getByRole("link", { name: "strategy: base → exploration" }).click();
    await textsOf(page, ".pairs tbody a").toEqual(["map-2", "map-1"]);
    await page.getByLabel("Group B").selectOption("2");
    await textsOf(page, ".figures .success b").toEqual(["-50.0"]);
    await page.getByRole("link", { name: "map-1" }).click();
    await textsOf(page, ".panel .badge").toEqual(["success", "budget exhausted"]);
  });

  test("sort, open an episode, scrub, jump to an error, link to it, and play two side by side", async () => {
    const page = await open(trajectories(PLAYS, TRIP));
    await page.getByRole("link", { name: "Episodes" }).click();
    await textsOf(page, ".episodes .group-name b").toEqual(["lost", "sloppy", "careful"]);
    await page.getByRole("button", { name: "Errors" }).click();
    await textsOf(page, ".episodes .group-name b").toEqual(["careful", "sloppy", "lost"]);
    await page.getByLabel("Search").fill("slop");
    await textsOf(page, ".episodes .group-name b").toEqual(["sloppy"]);
    await page.getByRole("link", { name: "trip" }).click();
    await textsOf(page, ".graph .unseen text").toEqual(["* · G", "B · A"]);

    const { x, y, width, height } = await page.getByRole("slider").boundingBox();
    await page.mouse.move(x + 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width * 0.55, y + height / 2, { steps: 3 });
    await page.mouse.up();
    await textsOf(page, ".verdict b").toEqual(["Step 5, right: no error."]);
    // A step is drawn on what was known before it, so what it activates shows at the next.
    await textsOf(page, ".graph .active text, .graph .ready text").toEqual([]);
    await page.keyboard.press("ArrowRight");
    await textsOf(page, ".graph .active text, .graph .ready text").toEqual(["* · G", "B · A"]);

    const verdict =
      "Step 7, right: exploitation error. Came no closer to the goal, which was ready. Acceptable: left. ";
    await page.getByRole("button", { name: "Next error" }).click();
    await textsOf(page, ".verdict").toEqual([verdict]);
    expect(await page.locator(".map .acceptable").getAttribute("data-move")).toBe("left");
    await page.waitForURL(/step=7/);
    await page.reload();
    await textsOf(page, ".verdict").toEqual([verdict]);

    await page.getByLabel("Side by side with").selectOption({ label: "careful (success)" });
    await textsOf(page, ".verdict b").toEqual([
      "Step 7, right: exploitation error.",
      "Step 6, left: no error.",
    ]);
    await page.getByRole("button", { name: "Play" }).click();
    await textsOf(page, ".step").toEqual(["Step 9 of 9"]);
    await page.goBack();
    await textsOf(page, ".episodes .group-name b").toEqual(["sloppy"]);
  });

  test("the keyboard alone reaches an error, and a bad link says so", async () => {
    const page = await open(trajectories(PLAYS, TRIP));
    const follow = async (href) => {
      await page.locator(`a[href="${href}"]`).waitFor();
      const reached = () => page.evaluate(() => document.activeElement.getAttribute("href"));
      for (let tabs = 0; tabs < 30 && (await reached()) !== href; tabs++) await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
    };
    await follow("#episodes");
    await follow("#replay?episode=sloppy%2F0");
    await page.locator(".verdict").waitFor();
    for (const [key, step] of [
      ["n", 2],
      ["n", 7],
      ["ArrowLeft", 6],
      ["p", 2],
      ["Home", 0],
      [" ", 9],
    ]) {
      await page.keyboard.press(key);
      await textsOf(page, ".step").toEqual([`Step ${step} of 9`]);
    }
    await goTo(page, "#replay?episode=lost/0&step=999");
    await textsOf(page, ".step").toEqual(["Step 4 of 4"]);
    await goTo(page, "#replay?episode=nobody");
    await page.getByText("no such episode").waitFor();
  });

  test("hostile names stay text in the page and its SVGs, and no view is wider than a dark phone", async () => {
    const hostile = "</script><script>alert(1)</script><img src=x onerror=alert(2)>=1+1&amp;\x1b[2J\uffff";
    const shown = hostile.replace("\x1b", "\\u001b").slice(0, -1);
    const tasks = { [hostile]: { at: [2, 0], needs: [["__proto__"]] }, ["__proto__"]: { at: [1, 0] } };
    const maps = corridors(2).map((map, index) => ({
      ...map,
      id: hostile + index,
      goal: hostile,
      tasks,
      profile: { exploration: hostile + index },
      canary: hostile,
    }));
    const input = trajectories({ [hostile]: ["XRR", "RR"], ["探".repeat(150)]: ["XRLRR", LOSE] }, maps);
    const phone = { viewport: { width: 360, height: 700 }, colorScheme: "dark" };
    const page = await open([...input, "--title", hostile], phone);
    const check = async (ready) => {
      await page.locator(ready).first().waitFor();
      expect(await page.locator("main").textContent()).toContain(shown);
      expect(await page.locator("img, #app script").count()).toBe(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    };
    const checkSaved = async (button) => {
      const { tags, text } = await saveSvg(page, button);
      expect(DRAWING_TAGS).toEqual(expect.arrayContaining(tags));
      expect(text).toContain(shown);
    };
    const save = page.getByRole("button", { name: "Save SVG" });
    await check(".plot svg");
    await checkSaved(save.first());
    await checkSaved(save.last());
    await goTo(page, "#episodes");
    await check(".episodes");
    await goTo(page, "#diagnosis");
    await check(".diagnosis");
    await checkSaved(save.first());
    await page.locator(".causes a").first().click();
    await check(".steps");
    await goTo(page, "#compare");
    await check(".pairs");
    await page.locator(".pairs a").first().click();
    await check(".graph");
    await checkSaved(save.first());

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe("rgb(18, 20, 23)");
    await page.getByRole("button", { name: "Light or dark" }).click();
    await soon(background).toBe("rgb(246, 246, 243)");
  });

  test("on a large map the view follows the agent, and a graph too dense to draw says so", async () => {
    const names = Array.from({ length: 40 }, (_, index) => `T${index}`);
    const tasks = names.map((name, index) => [
      name,
      { at: [index, 9], needs: index ? [names.slice(0, index)] : [] },
    ]);
    const map = {
      id: "big",
      rows: Array(60).fill(".".repeat(60)),
      start: [30, 0],
      goal: "T39",
      tasks: Object.fromEntries(tasks),
    };
    const page = await open(trajectories({ bot: ["RR"] }, [map]));
    await goTo(page, "#replay?episode=bot/0&step=3");
    const window = () => page.locator(".map").getAttribute("viewBox");
    expect(await window()).toBe("21.5 -19.5 21 21");
    await page.getByLabel("Follow the agent").uncheck();
    await soon(window).toBe("-1.5 -60.5 62 62");
    expect(await page.locator(".graph .task").count()).toBe(40);
    await page.getByText("too many links").waitFor();
  });

  test("a voxel replay shows the very pixels on which the agent chose the step", async () => {
    const page = await open([...trajectories({ bot: ["FRFF"] }, TRIP), "--world", "voxel"]);
    await goTo(page, "#replay?episode=bot/0&step=3");
    await page.getByRole("img", { name: "What the agent saw" }).waitFor();
    const drawn = await page.locator("canvas").evaluate(async (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return [...new Uint8Array(await crypto.subtle.digest("SHA-256", data))];
    });
    const game = VOXEL.start(new Board(RETURN_TRIP), 30);
    for (const word of ["forward", "turn_right"]) game.step(VOXEL.actions.indexOf(word));
    const { pixels, palette } = renderFrame(game);
    const rgba = [...pixels].flatMap((index) => [...palette.subarray(index * 3, index * 3 + 3), 255]);
    expect(drawn).toEqual([...createHash("sha256").update(Buffer.from(rgba)).digest()]);
  });
});
