import { describe, expect, test } from "vitest";
import { goTo, soon, textsOf, useReports } from "../report/support.js";
import { CHROMIUM } from "../support/browser.js";
import { playWithReasons } from "./support.js";

describe.skipIf(!CHROMIUM)("in a report", () => {
  const openReport = useReports();

  test("a search of the episodes leads to the step, where the words stay text and can be searched", async () => {
    const page = await openReport([await playWithReasons(), "--transcripts"]);
    await goTo(page, "#episodes");
    await page.getByRole("searchbox").fill("BACK");
    await textsOf(page, ".words-found").toEqual(["said at step 2", "said at step 1"]);
    await page.getByRole("searchbox").fill("(a.b)");
    await textsOf(page, ".words-found").toEqual(["said at step 4"]);
    await page.locator(".words-found").click();
    await textsOf(page, ".said mark").toEqual(["(a.b)"]);
    expect(await page.locator(".said").textContent()).toContain("<script>alert(1)</script> \\u001b[31m");

    // N and Space would otherwise move the replay.
    const search = page.getByRole("searchbox", { name: "Search the agent's words" });
    await search.clear();
    await search.pressSequentially("and forth");
    await soon(() => page.locator(".verdict").textContent()).toMatch(/^Step 4/);
    await search.press("Enter");
    await textsOf(page, ".said p").toEqual(["Reasoned (steps 2 to 3): Back and forth."]);
    await soon(() => page.locator(".verdict").textContent()).toMatch(/^Step 2/);
  });
});
