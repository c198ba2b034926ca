import { describe, expect, test } from "vitest";
import { loadSuite } from "../../src/suite/read-suite.js";
import { corridors, LOSE, runLogs, trajectories } from "../evaluate/results.js";
import { CHROMIUM } from "../support/browser.js";
import { scratchFile, suiteFile } from "../support/files.js";
import { RETURN_TRIP } from "../support/maps.js";
import { DARK_PHONE, goTo, soon, textsOf, useReports } from "./support.js";

const TRIP = [{ id: "trip", ...RETURN_TRIP }];
// The sloppy one errs at steps 2 and 7.
const PLAYS = { careful: ["URRRLL"], sloppy: ["UURRRLRLL"], lost: ["LLLU"] };

describe.skipIf(!CHROMIUM)("finding one's way in the report, in Chromium", () => {
  const open = useReports();

  test("Map by map shows every replicate, so a tie is no win, and each can be watched", async () => {
    const played = (agent, map, ...plays) =>
      plays.map((actions, replicate) => ({ agent, map, actions, replicate }));
    const page = await open([
      runLogs(suiteFile(...corridors(2)), [
        ...played("a", "map-1", "RR", LOSE),
        ...played("b", "map-1", LOSE, "RR"),
        ...played("a", "map-2", "RR", "RR"),
        ...played("b", "map-2", "RR", LOSE),
      ]),
    ]);
    await goTo(page, "#compare");
    await textsOf(page, ".pairs tbody th").toEqual(["map-2", "map-1"]);
    await textsOf(page, ".won").toEqual(["Won 2 of 2", "Won 1 of 2", "Won 1 of 2", "Won 1 of 2"]);
    await page.getByRole("link", { name: "replicate 1" }).last().click();
    await textsOf(page, ".panel header .badge").toEqual(["budget exhausted", "success"]);
    await textsOf(page, ".panel header small").toEqual(["replicate 1", "replicate 1"]);
  });

  test("the keys drive the replay whichever control was used last, and Tab's Space still presses", async () => {
    const page = await open(trajectories(PLAYS, TRIP));
    await goTo(page, "#replay?episode=sloppy/0");
    const rivals = page.getByLabel("Side by side with");
    const press = async (key, step) => {
      await page.keyboard.press(key);
      await textsOf(page, ".step").toEqual([`Step ${step} of 9`]);
    };
    await rivals.focus();
    await rivals.selectOption("careful/0");
    await soon(() => page.locator(".panel").count()).toBe(2);
    for (const [key, step] of [
      ["n", 2],
      ["ArrowRight", 3],
      ["ArrowLeft", 2],
      ["Home", 0],
    ])
      await press(key, step);
    expect(await rivals.inputValue()).toBe("careful/0");
    await page.keyboard.press("ArrowDown");
    await soon(() => rivals.inputValue()).toBe("lost/0");
    await rivals.selectOption("careful/0");

    await page.getByLabel("Speed").focus();
    await press("ArrowRight", 1);
    expect(await page.getByLabel("Speed").inputValue()).toBe("6");

    // Pressed again, the button would stop at step 7.
    await page.getByRole("button", { name: "Next error" }).click();
    await page.keyboard.press(" ");
    await page.getByRole("button", { name: "Pause" }).waitFor();
    await page.getByRole("button", { name: "Play" }).waitFor();
    await press("Home", 0);
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Tab");
    await press(" ", 2);
    expect(await page.getByRole("button", { name: "Pause" }).count()).toBe(0);
  });

  test("the search box says what the list shows, and errors sort by count or by rate", async () => {
    const page = await open(trajectories({ many: ["XXXRLRLRR"], dense: ["XX"], none: [""] }));
    const agents = () => textsOf(page, ".episodes .group-name b");
    await page.getByRole("link", { name: "Episodes" }).click();
    await page.getByLabel("Search").pressSequentially("dense");
    await agents().toEqual(["dense"]);
    await page.getByRole("link", { name: "Episodes" }).click();
    await agents().toEqual(["many", "dense", "none"]);
    expect(await page.getByLabel("Search").inputValue()).toBe("");
    await page.goBack();
    await agents().toEqual(["dense"]);
    expect(await page.getByLabel("Search").inputValue()).toBe("dense");
    await page.getByLabel("Search").fill("");

    for (const name of ["Exploration rate", "Error rate"]) {
      await page.getByRole("button", { name }).click();
      await agents().toEqual(["dense", "many", "none"]);
      await page.getByRole("button", { name }).click();
      await agents().toEqual(["many", "dense", "none"]);
    }
  });

  test("Back returns to the same page, scroll and link of a list, and to the same ticks", async () => {
    const plays = (actions) => Array(30).fill(actions);
    const page = await open(trajectories({ one: plays("XRR"), two: plays("RR") }), {
      viewport: { width: 1200, height: 500 },
    });
    const scroll = () => page.evaluate(() => Math.round(scrollY));
    const leaveAndReturn = async (link, arrived) => {
      await link.scrollIntoViewIfNeeded();
      const [top, href] = [await scroll(), await link.getAttribute("href")];
      expect(top).toBeGreaterThan(100);
      await link.click();
      await page.locator(arrived).first().waitFor();
      expect(await scroll()).toBe(0);
      await page.goBack();
      await soon(scroll).toBe(top);
      expect(await page.evaluate(() => document.activeElement.getAttribute("href"))).toBe(href);
    };

    const tick = page.getByRole("checkbox", { name: "2. one" });
    await tick.uncheck();
    await page.getByRole("link", { name: "Episodes" }).click();
    await page.getByRole("button", { name: "Next" }).click();
    await leaveAndReturn(page.locator(".episodes tbody a").last(), ".map");
    await textsOf(page, ".pager span").toEqual(["26–50 of 60"]);
    await page.goBack();
    await soon(() => tick.isChecked()).toBe(false);

    await goTo(page, "#compare");
    await leaveAndReturn(page.locator(".pairs a").nth(20), ".map");
  });

  test("a link that names what the report lacks says so, and a sound one says nothing", async () => {
    const page = await open(trajectories({ one: ["XRR", "RR"], two: ["RR", "RR"] }));
    for (const [hash, stray] of [
      ["#replay?episode=one/0&beside=nobody", 'beside="nobody"'],
      ["#replay?episode=one/0&beside=two/1", 'beside="two/1"'],
      ["#replay?episode=one/0&step=99&cause=luck", 'cause="luck" and step="99"'],
      ["#episodes?group=2&outcome=draw&sort=size", 'group="2", outcome="draw" and sort="size"'],
      ["#compare?a=one&b=7", 'a="one" and b="7"'],
      ["#diagnosis?group=-1", 'group="-1"'],
      ["#results?shown=0-5", 'shown="0-5"'],
      ["#charts", 'view="charts"'],
    ]) {
      await goTo(page, hash);
      await textsOf(page, "[role=alert]").toEqual([expect.stringContaining(`asks for ${stray}, which`)]);
    }
    await goTo(page, "#replay?episode=one/0&beside=two/0&step=3");
    await soon(() => page.locator(".panel").count()).toBe(2);
    await textsOf(page, "[role=alert]").toEqual([]);
  });

  test("on a phone, a map of hard and its tasks can be read, close up or whole, and nothing is clipped", async () => {
    const [{ id }] = loadSuite("hard").maps;
    const moves = scratchFile("moves.jsonl", JSON.stringify({ id: "e", map_id: id, actions: "UR" }));
    const page = await open([moves, "--maps", "hard"], DARK_PHONE);
    await goTo(page, "#replay?episode=e&step=2");
    const boxesOf = (selector) =>
      page.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    const cell = () => page.locator(".map").evaluate((map) => map.clientWidth / map.viewBox.baseVal.width);
    await soon(cell).toBeGreaterThan(23);

    await page.getByLabel("Follow the agent").uncheck();
    await soon(async () => (await boxesOf(".map .task-box")).filter(({ width }) => width >= 13).length).toBe(
      18,
    );
    expect(await cell()).toBeLessThan(12);

    const nodes = await boxesOf(".graph .task");
    expect(nodes.filter(({ left, right, height }) => left > 0 && right < 360 && height >= 19)).toHaveLength(
      18,
    );
    expect(await page.locator(".task-list li").count()).toBe(18);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
