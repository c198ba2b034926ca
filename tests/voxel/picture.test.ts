import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import fc from "fast-check";
import { decode } from "fast-png";
import { describe, expect, test } from "vitest";
import { loadSuite } from "../../src/suite/read-suite.js";
import { encodePng } from "../../src/worlds/png.js";
import { loadArt } from "../../src/worlds/voxel/render/art.js";
import { renderFrame } from "../../src/worlds/voxel/render/frame.js";
import { nearestTarget } from "./agents.js";
import { cellKey, isOpenOn, scorePlainly } from "./plain-scorer.js";
import {
  anyMap,
  anyWalk,
  changedColumns,
  crowdedField,
  fieldWith,
  pictureOf,
  play,
  runs,
  withCell,
} from "./support.js";

test("two maps that agree on all known cells give identical pixels", () => {
  fc.assert(
    fc.property(anyMap(9), anyWalk(12), fc.nat(3), (map, walk, margin) => {
      const known = new Set(scorePlainly(map, walk).known.map(({ x, y }) => cellKey(x, y)));
      // The twin is larger and lies elsewhere. Each unknown cell is the opposite, and each unknown task is moved.
      const rows = Array.from({ length: 15 }, (_, row) =>
        Array.from({ length: 15 }, (_, column) => {
          const [x, y] = [column - margin, 14 - row - margin];
          return isOpenOn(map)(x, y) === known.has(cellKey(x, y)) ? "." : "#";
        }).join(""),
      );
      const shift = ([x, y]) => [x + margin, y + margin];
      const tasks = Object.entries(map.tasks).map(([name, { at, needs }]) => [
        name,
        { at: known.has(cellKey(...at)) ? shift(at) : [14, 14], needs },
      ]);
      const twin = {
        ...map,
        rows,
        start: shift(map.start),
        tasks: { ...Object.fromEntries(tasks), extra: { at: [13, 14] } },
      };
      expect(changedColumns(pictureOf(map, walk), pictureOf(twin, walk))).toEqual([]);
    }),
    runs(40),
  );
});

test("the picture turns with the agent", () => {
  const turnedLeft = ({ rows, start, tasks, ...map }) => {
    const move = ([x, y]) => [rows.length - 1 - y, x];
    return {
      ...map,
      rows: [...rows[0]].map((_, x) => rows.map((row) => row[x]).join("")).reverse(),
      start: move(start),
      tasks: Object.fromEntries(
        Object.entries(tasks).map(([name, task]) => [name, { ...task, at: move(task.at) }]),
      ),
    };
  };
  fc.assert(
    fc.property(anyMap(7), (map) => {
      fc.pre(play(map).status === "open");
      let turned = map;
      for (let turns = 1; turns < 4; turns++) {
        turned = turnedLeft(turned);
        expect(changedColumns(pictureOf(map, Array(turns).fill("turn_right")), pictureOf(turned))).toEqual(
          [],
        );
      }
    }),
    runs(15),
  );
});

describe("perspective", () => {
  const rowsOf = (map, colours) => {
    const { pixels } = pictureOf(map);
    return Array.from({ length: 360 }, (_, y) => y).filter((y) => colours.includes(pixels[y * 640 + 330]));
  };

  test("a wall twice as far is half as tall, and has sky above it", () => {
    const [near, far] = [2, 4].map((ahead) => {
      const colours = Array.from({ length: 8 }, (_, shade) => loadArt().wallFront[ahead] + shade);
      return rowsOf(withCell(fieldWith({}), 5, ahead, "#"), colours);
    });
    expect([near.length, far.length]).toEqual([140, 70]);
    expect(near[0]).toBeGreaterThan(0);
  });
});

describe("the PNG", () => {
  test("decodes to the frame's own pixels and palette", () => {
    const frame = pictureOf(crowdedField(12, 10));
    const png = decode(encodePng(frame), { checkCrc: true });
    expect([png.width, png.height]).toEqual([640, 360]);
    expect(Buffer.from(png.data).equals(frame.pixels)).toBe(true);
    expect(png.palette.flat()).toEqual([...frame.palette]);
    expect(png.palette.length).toBeLessThanOrEqual(240);
    expect(frame.pixels.reduce((a, b) => Math.max(a, b))).toBeLessThan(png.palette.length);
  });

  test("is at most 40 kB, even as base64, in play and in a crowd", () => {
    const frames = [crowdedField(55, 5), crowdedField(55, 40), crowdedField(256, 200)].map((map) =>
      pictureOf(map),
    );
    for (const map of loadSuite("standard").maps.slice(0, 3)) {
      for (const game = play(map); game.status === "open"; game.step(nearestTarget()(game)))
        frames.push(renderFrame(game));
    }
    expect(
      Math.max(...frames.map((frame) => encodePng(frame).toString("base64").length)),
    ).toBeLessThanOrEqual(40_000);
  });
});

test("the renderer draws the same with nothing of Node", async () => {
  const map = crowdedField(12, 10);
  const contents = `
    import { renderFrame } from "./src/worlds/voxel/render/frame.js";
    import { VOXEL } from "./src/worlds/voxel/voxel.js";
    import { Board } from "./src/worlds/board.js";
    globalThis.frame = renderFrame(VOXEL.start(new Board(${JSON.stringify(map)}), 9));`;
  const bundle = await build({ stdin: { contents, resolveDir: process.cwd() }, bundle: true, write: false });
  const page = {};
  runInNewContext(bundle.outputFiles[0].text, page);
  expect(changedColumns(page.frame, pictureOf(map))).toEqual([]);
});
