import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../support/browser.js";
import { forage } from "../support/cli.js";
import { scratchDir } from "../support/files.js";
import { goTo, textsOf, useReports } from "./support.js";

describe.skipIf(!CHROMIUM)("the report's diagnosis in Chromium", () => {
  const open = useReports();

  test("it has the numbers of diagnose and compare, and a cause leads to just its episodes and steps", async () => {
    const run = join(scratchDir(), "private-folder");
    const agents = ["--agent", "sound=baseline:frontier_revisit", "--agent", "noisy=baseline:noisy:0.3:0.3"];
    await forage(["run", ...agents, "--seed", "1", "--jobs", "1", "--out", run]);
    const [page, diagnosis, comparison] = await Promise.all([
      open([run]),
      forage(["diagnose", run, "--format", "json"]).then(({ stdout }) => JSON.parse(stdout)),
      forage(["compare", `${run}:agent=sound`, `${run}:agent=noisy`]),
    ]);
    const { causes, advice } = diagnosis.groups.find(({ agent }) => agent === "noisy");

    await page.getByRole("link", { name: "Diagnosis" }).click();
    const card = page.getByRole("article", { name: "noisy" });
    const slip = card.getByRole("listitem").filter({ hasText: "Slip" });
    expect(await slip.textContent()).toBe(`${(100 * causes.slip).toFixed(1)}%Slip as if made at random`);
    expect(advice).toContain(await card.locator(".advice").textContent());
    expect(advice).toContain("private-folder");
    expect(await page.locator("main").textContent()).not.toContain("private-folder");

    await slip.getByRole("link").click();
    await page.getByText("not what the agent thought").waitFor();
    const expected = diagnosis.episodes
      .filter(({ agent }) => agent === "noisy")
      .map(({ map_id, errors }) => [
        map_id,
        errors.filter(({ cause }) => cause === "slip").map(({ step }) => step),
      ])
      .filter(([, steps]) => steps.length > 0);
    const rows = await page
      .locator("tbody tr")
      .evaluateAll((all) =>
        all.map((row) => [...row.querySelectorAll("a")].map(({ textContent }) => textContent)),
      );
    expect(rows.toSorted()).toEqual(
      expected.map(([map, steps]) => [map, ...steps.slice(0, 12).map(String)]).sort(),
    );

    // The jumps pass over this episode's errors of other causes.
    const [, ...steps] = rows[0];
    await page.locator(".steps a").first().click();
    for (const step of steps) {
      await textsOf(page, ".verdict b").toEqual([expect.stringMatching(`^Step ${step}, .* error`)]);
      await textsOf(page, ".step-cause").toEqual(["Likeliest fitted cause: Slip (as if made at random)."]);
      await page.keyboard.press("n");
    }

    await goTo(page, "#compare?a=0&b=1");
    for (const [key, name] of [
      ["search_steps", "Search steps"],
      ["excess_finish", "Excess finish"],
      ["detour_steps", "Detour steps"],
    ]) {
      const line = comparison.stdout.split("\n").find((one) => one.startsWith(name));
      const [, , , difference, interval] = line.split(/ {2,}/);
      await textsOf(page, `td.${key} > .value:first-child`).toEqual([`${difference} ${interval}`]);
    }
  });
});
