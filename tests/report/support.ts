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
    const texts = [...svg.querySelectorAll("text")].map(({ textContent }) => textContent);
    return { tags, texts, text: svg.documentElement.textContent };
  }, source);
  return { source, ...parsed };
}

/** Sets a saved file as a viewer would, and lists the lines of text that are clipped or that overlap. */
export function flawsOf(page, source) {
  return page.evaluate((text) => {
    const holder = document.body.appendChild(document.createElement("div"));
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    holder.attachShadow({ mode: "open" }).append(svg);
    const lines = [...svg.querySelectorAll("text:not(:has(tspan)), tspan")].filter(
      (line) => line.textContent,
    );
    // A line's box has room above and below its letters.
    const boxes = lines.map((line) => {
      const { left, right, top, bottom, height } = line.getBoundingClientRect();
      return { left: left + 1, right: right - 1, top: top + height / 5, bottom: bottom - height / 5 };
    });
    const flaws = lines.flatMap((line, index) => {
      const box = boxes[index];
      const room = line.ownerSVGElement;
      const { left, top } = svg.getBoundingClientRect();
      const [x, y] = [left + room.x.baseVal.value, top + room.y.baseVal.value];
      const isClipped =
        box.left < x ||
        box.top < y ||
        box.right > x + room.width.baseVal.value ||
        box.bottom > y + room.height.baseVal.value;
      const met = boxes.findIndex(
        (other, place) =>
          place < index &&
          other.left < box.right &&
          box.left < other.right &&
          other.top < box.bottom &&
          box.top < other.bottom,
      );
      return [
        ...(isClipped ? [`clipped: ${line.textContent}`] : []),
        ...(met < 0 ? [] : [`overlap: ${line.textContent} | ${lines[met].textContent}`]),
      ];
    });
    holder.remove();
    return flaws;
  }, source);
}

export const saveButton = (page, name) => page.getByRole("button", { name: `Save SVG: ${name}` }).first();

export const DARK_PHONE = { viewport: { width: 360, height: 700 }, colorScheme: "dark" };
