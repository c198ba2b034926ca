import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GifReader } from "omggif";
import { describe, expect, onTestFinished, test } from "vitest";
import { playActions } from "../../src/metric/playthrough.js";
import { parseActions } from "../../src/suite/actions.js";
import { COLOURS } from "../../src/ui/image/pen.js";
import { Board } from "../../src/worlds/board.js";
import { renderFrame } from "../../src/worlds/voxel/render/frame.js";
import { VOXEL } from "../../src/worlds/voxel/voxel.js";
import { CHROMIUM, launchChromium } from "../support/browser.js";
import { ROOT } from "../support/cli.js";
import { scratchDir } from "../support/files.js";
import { framesOf, HOSTILE, HOSTILE_MAP, movesOn, replayTo, TRIP, TWO_ERRORS } from "./support.js";

// TRIP in a GIF: cells of 56 pixels, from (23, 55).
const onTrip = (x, y) => [Math.round(23 + (x + 0.5) * 56), Math.round(55 + (3.5 - y) * 56)];

test("a GIF has a frame for each step, lifts the dimming, and lingers on errors with their arrows", async () => {
  const { bytes } = await replayTo("gif", movesOn(TRIP, TWO_ERRORS));
  const frames = Array.from(framesOf(bytes), ({ milliseconds, colourAt }) => {
    const at = (x, y) => colourAt(...onTrip(x, y));
    return {
      milliseconds,
      corner: at(4.3, 3.3),
      gate: at(1.75, 2.25),
      edges: [at(0.5, 3), at(1.5, 3), at(3.5, 3), at(4, 2.5)],
    };
  });
  expect(frames).toHaveLength(19);
  const lingering = frames.flatMap(({ milliseconds }, index) => (milliseconds >= 1000 ? [index] : []));
  expect(lingering).toEqual([0, 4, 13, 18]);
  expect([0, 10, 11].map((index) => frames[index].corner)).toEqual([
    COLOURS.unseenFloor,
    COLOURS.frontier,
    COLOURS.floor,
  ]);
  expect([0, 8, 12, 18].map((index) => frames[index].gate)).toEqual([
    COLOURS.unseenFloor,
    COLOURS.floor,
    COLOURS.ready,
    COLOURS.active,
  ]);
  expect(frames[4].edges.slice(0, 2)).toEqual([COLOURS.exploration, COLOURS.acceptable]);
  expect(frames[13].edges.slice(2)).toEqual([COLOURS.acceptable, COLOURS.exploitation]);
  expect(frames[18].edges).toEqual(Array(4).fill(COLOURS.path));
});

test("a GIF of the voxel world holds the very pictures that the agent saw", async () => {
  const actions = "FFRFLLF";
  const { bytes } = await replayTo("gif", movesOn(TRIP, { world: "voxel", actions }));
  const play = playActions(
    { world: VOXEL, board: new Board(TRIP), budget: 100 },
    parseActions(VOXEL, actions),
  );
  expect(new GifReader(bytes).numFrames()).toBe(9);
  for (const { index, colourAt } of framesOf(bytes)) {
    const { width, pixels, palette } = renderFrame(play.gameAt(Math.max(0, index - 1)));
    const rgb = Buffer.from(palette);
    const wrong = pixels.findIndex(
      (colour, at) =>
        at % 7 === 0 &&
        colourAt(20 + (at % width), 52 + Math.floor(at / width)) !==
          `#${rgb.toString("hex", colour * 3, colour * 3 + 3)}`,
    );
    expect(wrong, `frame ${index}`).toBe(-1);
  }
});

test("an episode with no steps, and names in any script, give a sound GIF and SVG", async () => {
  const args = movesOn(HOSTILE_MAP, { agent: "木".repeat(200), actions: "" });
  expect([...framesOf((await replayTo("gif", args)).bytes)]).toHaveLength(2);
  const svg = String((await replayTo("svg", args)).bytes);
  expect(svg).toContain("Unfinished after 0 of");
  expect(svg).not.toMatch(/NaN|undefined|Infinity/);
});

test("10,000 steps among 256 tasks on the largest map give files of bounded size", async () => {
  const tasks = Array.from({ length: 256 }, (_, x) => [`task ${x}`, { at: [x, x === 0 ? 255 : x % 19] }]);
  const map = {
    rows: Array(256).fill(".".repeat(256)),
    start: [0, 0],
    goal: "task 0",
    tasks: Object.fromEntries(tasks),
  };
  const sweep = `${"R".repeat(255)}RU${"L".repeat(255)}LU`.repeat(20).slice(0, 10_000);
  const args = movesOn(map, sweep);
  const gif = await replayTo("gif", args);
  expect(gif.stderr).toContain("samples 398 of 10,000 steps");
  expect(gif.bytes.length).toBeLessThan(6e6);
  const reader = new GifReader(gif.bytes);
  const delays = Array.from({ length: reader.numFrames() }, (_, index) => reader.frameInfo(index).delay);
  // The start, the end, and each of the 38 walks into a wall.
  expect([delays.length, delays.filter((delay) => delay >= 60).length]).toEqual([400, 40]);
  expect((await replayTo("svg", args)).bytes.length).toBeLessThan(3e6);
});

test("a still lists the first 50 of many errors, or the 50 up to its step, and says so", async () => {
  const args = movesOn({ ...TRIP, budget: 100 }, "L".repeat(80));
  const stepsListed = (svg) =>
    [...svg.matchAll(/bold">Step (\d+), left/g)].map(([, step]) => Number(step)).slice(-50);
  const whole = String((await replayTo("svg", args)).bytes);
  expect(whole).toContain("These are 50 of 80 errors.");
  expect(whole).toContain(">1+</text>");
  expect(stepsListed(whole)).toEqual(Array.from({ length: 50 }, (_, index) => index + 1));
  const part = String((await replayTo("svg", [...args, "--step", "70"])).bytes);
  expect(stepsListed(part)).toEqual(Array.from({ length: 50 }, (_, index) => index + 21));
});

test("the pictures of the docs are those that their script makes", () => {
  const folder = scratchDir();
  execFileSync(process.execPath, ["--import", "tsx", "scripts/write-pictures.ts", folder], {
    cwd: ROOT,
    stdio: "ignore",
  });
  for (const name of ["metric.svg", "replay.gif"]) {
    const made = readFileSync(join(folder, name));
    expect(
      made.equals(readFileSync(join(ROOT, "docs", "images", name))),
      `${name} is stale: npm run pictures`,
    ).toBe(true);
    expect(made.length).toBeLessThan(400_000);
  }
});

describe.skipIf(!CHROMIUM)("in a browser", () => {
  test("a still is well-formed, keeps names as text and inside the picture, and a GIF decodes", async () => {
    const args = movesOn(HOSTILE_MAP, {
      agent: `${HOSTILE[2]}${"W".repeat(150)}`,
      world: "voxel",
      actions: "FRFFXF",
    });
    const [svg, gif] = [await replayTo("svg", args), await replayTo("gif", args)];
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const found = await page.evaluate(
      async ([svgText, gifBase64]) => {
        const parsed = new DOMParser().parseFromString(svgText, "image/svg+xml");
        const root = document.body.appendChild(document.adoptNode(parsed.documentElement));
        const texts = [...root.querySelectorAll("text")];
        const image = Object.assign(new Image(), { src: `data:image/gif;base64,${gifBase64}` });
        await image.decode();
        return {
          tags: [...new Set([...root.querySelectorAll("*")].map(({ tagName }) => tagName))].sort(),
          texts: texts.map(({ firstChild }) => firstChild.data),
          overflowing: texts.filter(
            (text) => text.getBBox().x + text.getBBox().width > root.width.baseVal.value,
          ).length,
          gifWidth: image.naturalWidth,
        };
      },
      [String(svg.bytes), gif.bytes.toString("base64")],
    );
    expect(found).toMatchObject({
      tags: ["circle", "image", "path", "polygon", "rect", "style", "text", "title"],
      overflowing: 0,
      gifWidth: 1060,
    });
    expect(found.texts).toEqual(
      expect.arrayContaining([
        HOSTILE[0],
        "\\u001b[31m\\u0007=1+1",
        "]]>&amp;\ufffd\ufffd",
        "__proto__",
        "木の剣",
        "goal: \\u202eabc",
      ]),
    );
  });
});
