import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../support/browser.js";
import { actionsOf, useChats } from "./chat.js";
import { ERRAND, field, TWO_STEPS } from "./maps.js";

describe.skipIf(!CHROMIUM)("the view in Chromium, under the real AppBridge", () => {
  const open = useChats();

  test("one map is won by keyboard and the next by mouse, and the log scores those moves", async () => {
    const { view, page, press, sees, button, rows } = await open([ERRAND, ERRAND], ["--feedback", "end"]);
    expect(await view.locator("img").isVisible()).toBe(false);
    await press("ArrowUp", "d");
    await sees("needs Key");
    await press("l", "ArrowRight", "ArrowLeft", "ArrowRight");
    await sees("Step 6, right: exploitation error");
    await press("a", "h");
    await sees("Solved in 8 steps.");
    expect(await view.getByRole("status").innerText()).toContain("Exploitation errors: 25.0% (1 of 4 steps)");

    await view.getByRole("button", { name: /Step 6, right/ }).click();
    await sees("Before step 6");
    expect(await view.getByRole("application").getAttribute("aria-label")).toContain("You are at 2, 1.");

    await button("Next map").click();
    await sees("Step 0");
    for (const [index, arrow] of ["up", "right", "right", "right"].entries()) {
      await view.locator(`[data-arrow=${arrow}]`).click();
      await sees(`Step ${index + 1}`);
    }
    await button("left").click();
    await button("left").click();
    await sees("That was the last map.");

    const [byKeys, byMouse] = await rows();
    expect(actionsOf(byKeys)).toEqual(["up", "right", "right", "right", "left", "right", "left", "left"]);
    expect(actionsOf(byMouse)).toEqual(["up", "right", "right", "right", "left", "left"]);
    expect(byKeys).toMatchObject({
      success: true,
      exploitation_errors: 1,
      condition: { player: "human", view: true, coached: true },
    });
    expect(byMouse).toMatchObject({ success: true, union_errors: 0, condition: byKeys.condition });
    const totals = await view.getByRole("row").allInnerTexts();
    expect(totals[1]).toMatch(/You\s+2\/2\s+14\s+0\.0%\s+16\.7%/);
    expect(totals[2]).toMatch(/Baseline, same maps\s+2\/2\s+12\s+0\.0%\s+0\.0%/);

    const told = (await page.evaluate(() => window.modelContext)).join("\n");
    expect(told).toContain('"exploitation_errors":1');
    expect(told).not.toMatch(/closer|acceptable/);
  });

  test("quick keys keep their order, and the map follows them across a large field", async () => {
    const { view, page, sees, button, rows, holdCalls } = await open([field(24), TWO_STEPS], [], {
      width: 340,
    });
    await page.clock.setFixedTime(0);
    const { release } = holdCalls(({ name }) => name === "view_move");
    await view.getByRole("application").focus();
    for (const key of [...Array(23).fill(["w", "d"]).flat(), "d", "d"]) await page.keyboard.press(key);
    release();
    await sees("Solved in 46 steps.");

    const [map, player] = [
      await view.locator("#map").boundingBox(),
      await view.locator("#map .agent").boundingBox(),
    ];
    expect(player.width).toBeGreaterThan(12);
    expect(player.x).toBeGreaterThan(map.x);
    expect(player.x + player.width).toBeLessThan(map.x + map.width);
    expect(player.y).toBeGreaterThan(map.y);
    expect(await view.locator("html").evaluate((root) => root.scrollWidth)).toBe(340);
    await button("Whole map").click();
    expect(Number((await view.locator("#map").getAttribute("viewBox")).split(" ")[3])).toBeGreaterThan(24);

    expect(await view.locator("main").innerText()).not.toMatch(/error/i);
    expect((await rows()).map(actionsOf)).toEqual([Array(23).fill(["up", "right"]).flat()]);
  });

  test("it follows the model from map to map, takes the host's theme, and shows names as text", async () => {
    const name = "<img src=x onerror=alert(1)>";
    const named = { ...TWO_STEPS, goal: name, tasks: { [name]: { at: [2, 0] } } };
    const { view, page, batch, call, next, sees, button, rows } = await open([TWO_STEPS, named], []);
    await call("submit_action_batch", { episode: batch.episodes[0].episode, actions: ["right", "right"] });
    await sees("Solved in 2 steps.");
    await next({ session: batch.session });
    await sees(name);

    const paper = () => view.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);
    const tell = (context) => page.evaluate((told) => window.bridge.setHostContext(told), context);
    expect(await paper()).toBe("rgb(255, 255, 255)");
    await tell({ theme: "dark" });
    await expect.poll(paper, { timeout: 60_000 }).toBe("rgb(31, 32, 35)");
    await tell({ theme: "dark", styles: { variables: { "--color-background-primary": "rgb(1, 2, 3)" } } });
    await expect.poll(paper, { timeout: 60_000 }).toBe("rgb(1, 2, 3)");

    await button("right").click();
    await button("Take over: right").click();
    await button("Give up").click();
    await button("Yes, give up").click();
    await sees("Given up after 1 step.");
    expect((await rows()).map((row) => [row.terminated_reason, row.condition.player])).toEqual([
      ["goal_activated", undefined],
      ["gave_up", "human"],
    ]);
  });

  test("the voxel world is played from its pictures, and a lost server is told of", async () => {
    const { view, client, press, sees, rows } = await open([TWO_STEPS, TWO_STEPS], ["--world", "voxel"]);
    const picture = view.getByRole("img", { name: "What you see ahead" });
    const first = await picture.getAttribute("src");
    await press("ArrowDown", "ArrowRight", "ArrowUp", "w");
    await sees("Solved in 3 steps.");
    expect(await picture.getAttribute("src")).not.toBe(first);
    expect(await picture.evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(640);
    expect((await rows()).map(actionsOf)).toEqual([["turn_right", "forward", "forward"]]);

    await client.close();
    await view
      .getByRole("alert")
      .filter({ hasText: /connect/i })
      .waitFor();
  });
});
