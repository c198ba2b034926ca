import { describe, expect, test } from "vitest";
import { corridors, LOSE, runLogs, trajectories } from "../evaluate/results.js";
import { CHROMIUM } from "../support/browser.js";
import { scratchFile, suiteFile } from "../support/files.js";
import { DARK_PHONE, flawsOf, goTo, saveButton, saveSvg, textsOf, useReports } from "./support.js";

const LONG_NAME = "a-provider/some-large-model-20250929-thinking-high-with-notes-and-tools";

/** The first three never err, and the rest err and lose more and more. */
function agents(count, name) {
  const plays = (agent) =>
    Array.from({ length: 6 }, (_, map) =>
      agent < 3 ? "RR" : map < (agent - 3) % 6 ? LOSE : `${"X".repeat((agent + map) % 8)}RR`,
    );
  return Object.fromEntries(Array.from({ length: count }, (_, agent) => [`${name}-${agent}z`, plays(agent)]));
}

const pointLabelsIn = (page, source) =>
  page.evaluate((text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    const labels = svg.querySelectorAll("[aria-description='point labels'] text");
    return [...labels].flatMap(({ textContent }) => textContent.split(", "));
  }, source);

async function saveButtonsIn(page, view, query = "") {
  await goTo(page, `#${view}${query}`);
  await page.locator(`nav [aria-current][href='#${view}']`).waitFor();
  return page.getByRole("button", { name: "Save SVG" }).all();
}

describe.skipIf(!CHROMIUM)("saved charts in Chromium", () => {
  const open = useReports();

  test.each([
    [12, LONG_NAME],
    [35, "model"],
  ])(
    "each chart of %i groups names them all, its suite and its counts, and no text is lost",
    async (count, name) => {
      const plays = agents(count, name);
      const page = await open(trajectories(plays), DARK_PHONE);
      const titles = [];
      for (const view of ["results", "diagnosis"]) {
        for (const button of await saveButtonsIn(page, view)) {
          const { source, text, texts } = await saveSvg(page, button);
          titles.push(texts[0]);
          expect(
            Object.keys(plays).filter((agent) => !text.includes(agent)),
            texts[0],
          ).toEqual([]);
          expect(text).toMatch(new RegExp(`Suite: \\S+\\. ${count} groups, ${6 * count} episodes on 6 maps`));
          expect(text).toMatch(/95% intervals|no intervals/);
          expect(await flawsOf(page, source), texts[0]).toEqual([]);
          if (!texts[0].startsWith("Success against")) continue;
          const ranks = Array.from({ length: count }, (_, rank) => rank + 1);
          expect((await pointLabelsIn(page, source)).map(Number).sort((a, b) => a - b)).toEqual(ranks);
        }
      }
      expect(titles).toHaveLength(7);

      const buttons = await saveButtonsIn(page, "compare", `?a=1&b=${count - 1}`);
      expect(buttons).toHaveLength(2);
      for (const button of buttons) {
        const { source, text } = await saveSvg(page, button);
        expect(Object.keys(plays).filter((agent) => text.includes(agent))).toHaveLength(2);
        expect(await flawsOf(page, source)).toEqual([]);
      }
    },
  );

  test("a dark phone and a light desktop save the same bytes, wide and on white", async () => {
    const input = trajectories(agents(5, "model"));
    const saved = async (options) => {
      const page = await open(input, options);
      const sources = [];
      for (const [hash, name] of [
        ["#results", "Leaderboard"],
        ["#results", "Success against exploration"],
        ["#results?shown=none", "Success by"],
        ["#compare", "How B differs from A, in steps"],
        ["#replay?episode=model-4z/2&step=2", "this step"],
      ]) {
        await goTo(page, hash);
        sources.push((await saveSvg(page, saveButton(page, name))).source);
      }
      return sources;
    };
    const [phone, desktop] = [await saved(DARK_PHONE), await saved()];
    expect(phone).toEqual(desktop);
    for (const source of phone) {
      expect(source).toMatch(
        /^<svg[^>]* width="1200".*?<rect width="1200"[^>]* fill="rgb\(255, 255, 255\)"/s,
      );
    }
  });

  test("a rate of zero stands at its own tick, and only a cut interval has an arrowhead", async () => {
    const sound = Array(6).fill("RR");
    const page = await open(trajectories({ best: sound, rare: ["XRR", ...sound.slice(1)] }));
    const chart = page.getByLabel(/^Success against exploration/);
    const centreOf = async (locator) => {
      const { x, width } = await locator.boundingBox();
      return x + width / 2;
    };
    const zero = chart.locator("[aria-label='x-axis tick label'] text", { hasText: /^0%$/ });
    const best = chart.locator("[aria-label=dot] path", { hasText: "best" });
    expect(Math.abs((await centreOf(zero)) - (await centreOf(best)))).toBeLessThan(2);
    // One error in 13 steps is 7.7%, from about 1% to 40%: both ends pass the axis, as does the top of zero's.
    expect(await chart.getByLabel("cut interval").count()).toBe(3);
    expect((await saveSvg(page, saveButton(page, "Success against exploration"))).text).toContain(
      "arrowhead",
    );

    const often = await open(trajectories({ one: Array(30).fill("XRR"), two: Array(30).fill("XXRR") }));
    expect(await often.getByLabel("cut interval").count()).toBe(0);
    expect(await often.getByText("arrowhead").count()).toBe(0);
  });

  test("published results are marked as such, and said not to be comparable, on the page and when saved", async () => {
    const file = scratchFile(
      "board.csv",
      "model,mode,n,success,exploration,exploitation\nBig,think,250,0.75,0.1,0.2\n",
    );
    const page = await open([...trajectories({ mine: ["RR", "XRR"] }), "--reference", file]);
    await textsOf(page, ".figures tbody th").toEqual([
      expect.stringMatching(/^1mine/),
      "P1Big (think) published, 250 episodes",
    ]);
    await textsOf(page, ".published .value b").toEqual(["75.0%", "N/A", "10.0%", "20.0%"]);
    const statement = "mine is not comparable with the published results: its maps are not the benchmark's";
    await page.getByText(statement).waitFor();
    for (const name of ["Leaderboard", "Success against exploration"]) {
      const { text } = await saveSvg(page, saveButton(page, name));
      for (const words of [statement, "P1. Big (think)", "published results from board.csv"])
        expect(text).toContain(words);
    }
  });

  test("cost and caveats are shown where there are any, and an unknown cost is never zero", async () => {
    const paid = (dollars) => ({ input_tokens: 10, cost_usd: dollars, cost_source: "report" });
    const episodes = [
      { agent: "dear", map: "map-1", actions: "RR", usage: paid(1) },
      { agent: "dear", map: "map-2", actions: LOSE, usage: paid(2) },
      { agent: "dear", map: "map-3", actions: "R", end: { reason: "rate_limit", fault: true } },
      { agent: "silent", map: "map-1", actions: "RR" },
    ];
    const page = await open([runLogs(suiteFile(...corridors(3)), episodes)]);
    const bounds = "Success would be 33.3% with the faults counted as lost, and 66.7% as won.";
    await textsOf(page, ".caution").toEqual([bounds]);
    await page.getByText("$1.50 an episode, $3.00 a success").waitFor();
    const { text, source } = await saveSvg(page, saveButton(page, "Success against cost"));
    for (const words of [
      "dear: 50.0% at $1.50",
      "$3.00 a success",
      "silent: 100.0% at unknown",
      `Group 2: ${bounds}`,
    ])
      expect(text).toContain(words);
    expect(await flawsOf(page, source)).toEqual([]);
    // The check can fail.
    const crowded = (await flawsOf(page, source.replaceAll('font-size="15px"', 'font-size="45px"'))).join();
    expect(crowded).toMatch(/clipped.*overlap|overlap.*clipped/);
    await goTo(page, "#compare");
    await page.getByText(`B: ${bounds}`).waitFor();
  });

  test("a group's marks and its mixed models and versions are in the evaluator's words", async () => {
    const logged = (model, version, marks) => ({ models: [model], agent_version: version, marks });
    const records = [logged("m-1", "1.0", ["prompt_truncated"]), logged("m-2", "2.0", [])].map(
      (facts, index) =>
        JSON.stringify({
          format: "forage-trajectory/1",
          id: `e${index}`,
          map_id: `map-${index + 1}`,
          agent: "bot",
          actions: "RR",
          logged: facts,
        }),
    );
    const page = await open([
      scratchFile("moves.jsonl", records.join("\n")),
      "--maps",
      suiteFile(...corridors(2)),
    ]);
    const said =
      /^1 episode marked prompt_truncated: .* Answered by m-1 and m-2\. Mixes versions 1\.0 and 2\.0/;
    await textsOf(page, ".caution").toEqual([expect.stringMatching(said)]);
    expect((await saveSvg(page, saveButton(page, "Leaderboard"))).text).toContain("marked prompt_truncated");
  });
});
