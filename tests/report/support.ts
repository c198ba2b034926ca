import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../support/browser.js";
import { forage } from "../support/cli.js";
import { scratchDir } from "../support/files.js";

/** Call it in a `describe`. It gives a function that writes a report and opens it, and shares one browser. */
export function useReports() {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  return async (input, options = {}) => {
    const out = join(scratchDir(), "report.html");
    const { code, stderr } = await forage(["report", ...input, "--out", out]);
    expect(code, stderr).toBe(0);
    const url = pathToFileURL(out).href;
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, ...options });
    page.setDefaultTimeout(120_000);
    const mishaps = [];
    page.on("console", (message) => mishaps.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => mishaps.push(`error: ${error.message}`));
    page.on("dialog", (dialog) => mishaps.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on(
      "request",
      (request) => request.url().startsWith(url) || mishaps.push(`request: ${request.url()}`),
    );
    onTestFinished(async () => {
      await page.close();
      expect(mishaps).toEqual([]);
    });
    await page.goto(url);
    await page.getByRole("heading", { name: "Leaderboard" }).waitFor();
    return page;
  };
}

export const soon = (read) => expect.poll(read, { timeout: 120_000 });

export const textsOf = (page, selector) => soon(() => page.locator(selector).allTextContents());

export const goTo = (page, hash) => page.goto(page.url().split("#")[0] + hash);

/** Presses a "Save SVG" button, and parses the file as strict XML. */
export async function saveSvg(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  const source = readFileSync(await download.path(), "utf8");
  const parsed = await page.evaluate((text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    const tags = [...new Set([...svg.querySelectorAll("*")].map(({ tagName }) => tagName))];
    return { tags, text: svg.documentElement.textContent };
  }, source);
  return { source, ...parsed };
}
