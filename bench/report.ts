import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CLI_PATH } from "../src/common/package.js";
import { loadSuite } from "../src/suite/read-suite.js";
import type { ForageMap } from "../src/worlds/map.js";
import { CHROMIUM, launchChromium } from "../tests/support/browser.js";
import { inScratch, type Measurement, mediansOf, timeProcess } from "./support.js";
import { randomWalk } from "./walks.js";

const LONG_STEPS = 10_000;
const ROUNDS = 3;

/** Its goal is in the far corner of a room too large for a random walk to cross in time. */
const HALL = {
  id: "hall",
  rows: Array(128).fill(".".repeat(128)),
  start: [0, 0],
  goal: "G",
  tasks: { G: { at: [127, 127] } },
  budget: LONG_STEPS,
} as ForageMap;

/** Random walks on every standard map: they use up their budgets, and compress worst. */
function writeInput(dir: string, agents: number): string[] {
  const { maps } = loadSuite("standard");
  const walks = Array.from({ length: agents }, (_, agent) => agent).flatMap((agent) =>
    maps.map((map) => ({ id: `${agent}/${map.id}`, agent: `agent-${agent}`, map })),
  );
  walks[0] = { id: "long", agent: "agent-0", map: HALL };
  const write = (name: string, records: object[]): string => {
    writeFileSync(join(dir, name), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    return join(dir, name);
  };
  const moves = walks.map(({ id, agent, map }) => ({
    id,
    agent,
    map_id: map.id,
    actions: randomWalk(map, map.budget, id),
  }));
  return [write("moves.jsonl", moves), "--maps", write("maps.jsonl", [...maps, HALL])];
}

export function measure(): Promise<Measurement[]> {
  const seconds = (value: number): string => `${value.toFixed(2)} s`;
  const forage = async (...args: string[]): Promise<number> =>
    (await timeProcess(process.execPath, [CLI_PATH, ...args])).seconds;
  return inScratch(async (dir) => {
    const page = join(dir, "report.html");
    const input = writeInput(dir, 40);
    const writing = await forage("report", ...input, "--out", page);
    const diagnosing = await forage("diagnose", ...input);
    const lines: Measurement[] = [
      {
        what: "a report of 10,000 episodes, one of them 10,000 steps long",
        value: `${(statSync(page).size / 1e6).toFixed(2)} MB`,
        target: "at most 15 MB",
        detail: `written in ${seconds(writing)}, which is ${(writing / diagnosing).toFixed(1)} times as long as diagnose`,
      },
    ];
    for (const [what, time] of await timeOpening(pathToFileURL(page).href)) {
      lines.push({ what, value: time === undefined ? "no Chromium" : seconds(time), target: "at most 2 s" });
    }
    const table = await forage("evaluate", ...writeInput(dir, 280));
    return [
      ...lines,
      { what: "scoring 70,000 trajectories into a table of 280 groups", value: seconds(table) },
    ];
  });
}

/** From asking for the file in a new tab until a view is painted. */
async function timeOpening(url: string): Promise<[string, number | undefined][]> {
  const views = [
    ["opening that report, until its charts are drawn", "", ".plot svg"],
    ["opening its diagnosis", "#diagnosis", ".causes a"],
    ["opening its episodes, sorted by errors", "#episodes", ".episodes a"],
    [
      "opening a link to the last step of its long episode",
      `#replay?episode=long&step=${LONG_STEPS}`,
      ".map",
    ],
  ] as const;
  if (!CHROMIUM) return views.map(([what]) => [what, undefined]);
  const browser = await launchChromium();
  try {
    const timers = views.map(([, hash, ready]) => async () => {
      const page = await browser.newPage();
      const started = performance.now();
      await page.goto(url + hash);
      await page.locator(ready).last().waitFor();
      await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
      const elapsed = (performance.now() - started) / 1000;
      await page.close();
      return elapsed;
    });
    const medians = await mediansOf(ROUNDS, ...timers);
    return views.map(([what], index) => [what, medians[index]]);
  } finally {
    await browser.close();
  }
}
