import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { packagePath } from "../src/common/package.js";
import { launchChromium } from "../tests/support/browser.js";
import { openView } from "../tests/view/host.js";

// The worked example of docs/metric.md: the goal is found before the task that it needs.
const MAP = {
  format: "forage-map/1",
  id: "a return trip",
  rows: ["......", ".#.#.#", ".#.#.#", "##...#"],
  start: [0, 1],
  goal: "Gate",
  tasks: { Gate: { at: [2, 2], needs: [["Key"]] }, Key: { at: [5, 3] } },
};
const TRAJECTORY = { id: "example", map_id: MAP.id, agent: "An agent", actions: "UURLRRDURRRLDULLD" };

const BASELINES = [
  "frontier_revisit",
  "noisy:0.15:0.15",
  "noisy:0.3:0.05",
  "noisy:0.05:0.4",
  "forgetful:40",
  "forgetful:12",
  "noisy:0.5:0.5",
  "random_walk",
];
const DISH = "cooking-spaghetti-in-tomato-sauce-low";

const CLI = packagePath("dist", "forage.js");
const folder = process.argv[2] ?? packagePath("docs", "images");
const scratch = mkdtempSync(join(tmpdir(), "forage-pictures-"));

function forage(...args: string[]): string {
  return execFileSync(process.execPath, [CLI, ...args], {
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
}

function scratchFile(name: string, record: object): string {
  writeFileSync(join(scratch, name), `${JSON.stringify(record)}\n`);
  return join(scratch, name);
}

/** Plays a run, and gives the address of its report. */
function reportOn(name: string, title: string, agents: string[], ...flags: string[]): string {
  const [run, page] = [join(scratch, name), join(scratch, `${name}.html`)];
  forage("run", ...agents.flatMap((agent) => ["--agent", agent]), ...flags, "--seed", "1", "--out", run);
  forage("report", run, "--title", title, "--out", page);
  return pathToFileURL(page).href;
}

async function photographReports(): Promise<void> {
  const baselines = BASELINES.map((name) => `baseline:${name}`);
  const title = "Eight baselines on 75 standard maps";
  const results = reportOn("eight", title, baselines, "--suite", "standard", "--limit", "75");
  const pair = ["sloppy=baseline:noisy:0.3:0.3", "careful=baseline:frontier_revisit"];
  const replay = reportOn("pair", "Two cooks", pair, "--suite", "cooking", "--map", DISH);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 860 } });
    const shootDownTo = async (selector: string, name: string): Promise<void> => {
      const { y, height } = (await page.locator(selector).first().boundingBox())!;
      const clip = { x: 0, y: 0, width: 1200, height: y + height + 12 };
      await page.screenshot({ path: join(folder, name), fullPage: true, clip });
    };
    await page.goto(results);
    await shootDownTo("ul.legend", "report.png");

    await page.goto(`${replay}#episodes`);
    await page.getByRole("link", { name: DISH }).first().click();
    await page.getByLabel("Side by side with").selectOption({ index: 1 });
    for (let errors = 0; errors < 4; errors++) await page.getByRole("button", { name: "Next error" }).click();
    await shootDownTo(".keys", "report-replay.png");
  } finally {
    await browser.close();
  }
}

/** The end of a map, played in the chat's view with a sloppy baseline's moves. */
async function photographView(): Promise<void> {
  const map = ["--suite", "cooking", "--map", "cooking-chicken-tacos-medium"];
  const run = join(scratch, "sloppy");
  forage("run", "--agent", "baseline:noisy:0.1:0.2", ...map, "--out", run);
  const { verdicts } = JSON.parse(forage("evaluate", run, "--steps", "--format", "jsonl"));
  const args = [CLI, "serve", "--view", "--feedback", "end", "--log-dir", join(scratch, "chat"), ...map];
  const [client, browser] = [new Client({ name: "pictures", version: "1" }), await launchChromium()];
  try {
    await client.connect(new StdioClientTransport({ command: process.execPath, args }));
    const { page, view, button, settled } = await openView(browser, client);
    for (const { action } of verdicts) await button(action).click().then(settled);
    await page.setViewportSize({ width: 720, height: 1400 });
    await view.locator("#goal").click();
    await view.locator("body").screenshot({ path: join(folder, "view.png") });
  } finally {
    await Promise.all([client.close(), browser.close()]);
  }
}

try {
  const [moves, maps] = [scratchFile("moves.jsonl", TRAJECTORY), scratchFile("maps.jsonl", MAP)];
  forage("replay", moves, "--maps", maps, "--out", join(folder, "metric.svg"));

  const run = join(scratch, "run");
  forage("run", "--agent", "baseline:noisy:0.1:0.2", "--suite", "cooking", "--jobs", "1", "--out", run);
  forage("replay", run, "--episode", "cooking-chicken-tacos-medium", "--out", join(folder, "replay.gif"));

  await photographReports();
  await photographView();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
