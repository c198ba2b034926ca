import fc from "fast-check";
import { expect, test } from "vitest";
import { loadArt } from "../../src/worlds/voxel/render/art.js";
import { spell } from "../../src/worlds/voxel/render/font.js";
import { changedColumns, crowdedField, fieldWith, pictureOf, runs, withCell } from "./support.js";

/** Whether the picture holds this text on one line, dot for dot, on the dark plate of a label or the bar. */
function shows({ pixels }, text, look, scale = 2) {
  const { ink } = loadArt();
  const dots = new Set();
  let width = 0;
  for (const glyph of spell(text)) {
    for (const [column, row] of glyph.dots) dots.add((row * 640 + width + column) * scale);
    width += glyph.advance;
  }
  const area = Array.from(
    { length: width * 8 },
    (_, at) => (Math.floor(at / width) * 640 + (at % width)) * scale,
  );
  const [first] = dots;
  return pixels.some(
    (colour, at) =>
      colour === ink[look] &&
      area.every((offset) => pixels[at - first + offset] === (dots.has(offset) ? ink[look] : ink.plate)),
  );
}

const differ = (a, b) => changedColumns(a, b).length > 0;

test("each task in sight is named in full, and none out of sight", () => {
  const word = fc.stringMatching(/^[A-Za-z0-9]{6,12}$/);
  const spots = fc.uniqueArray(fc.tuple(word, fc.nat(10), fc.integer({ min: 1, max: 5 })), {
    selector: ([name]) => name.slice(0, 4),
    maxLength: 10,
  });
  fc.assert(
    fc.property(fc.noBias(spots), (tasks) => {
      const picture = pictureOf(fieldWith(Object.fromEntries(tasks.map(([name, ...at]) => [name, { at }]))));
      for (const [name, x, y] of tasks)
        expect(shows(picture, name, "waiting")).toBe(y < 5 && Math.abs(x - 5) <= y + 1);
    }),
    runs(25),
  );
});

test("labels do not cover each other with a task on every cell", () => {
  const map = crowdedField(55, 6);
  const picture = pictureOf(map);
  const inSight = Object.entries(map.tasks).filter(
    ([
      ,
      {
        at: [x, y],
      },
    ]) => y < 5 && Math.abs(x - 5) <= y + 1 && (x !== 5 || y !== 0),
  );
  expect(inSight).toHaveLength(34);
  expect(inSight.filter(([name]) => !shows(picture, name, "waiting"))).toEqual([]);
});

test("a task is named when only a corner of its cell shows, or it is beside the agent", () => {
  const field = fieldWith({ peeking: { at: [6, 4] }, beside: { at: [4, 0] } });
  const picture = pictureOf([1, 2, 3].reduce((map, y) => withCell(map, 6, y, "#"), field));
  expect([shows(picture, "peeking", "waiting"), shows(picture, "beside", "waiting")]).toEqual([true, true]);
});

test("tasks that share a cell are each named in their own colour", () => {
  const map = fieldWith({
    wood: { at: [5, 1] },
    axe: { at: [5, 1], needs: [["iron"]] },
    iron: { at: [0, 6] },
    goal: { at: [5, 1], needs: [["axe"]] },
  });
  const picture = pictureOf(map, ["forward", "forward", "turn_left", "turn_left"]);
  const aboveBar = { pixels: picture.pixels.subarray(0, 640 * 300) };
  expect([
    shows(aboveBar, "wood", "done"),
    shows(aboveBar, "axe", "waiting"),
    shows(aboveBar, "goal", "goal"),
  ]).toEqual([true, true, true]);
});

test("a block and its floor change when the task is done, but not when it becomes ready", () => {
  const { block, mark } = loadArt();
  const looksIn = ({ pixels }) =>
    ["waiting", "done"].filter(
      (look) => pixels.includes(block[look].front) && pixels.includes(mark[look][1]),
    );
  const waiting = fieldWith({ wood: { at: [5, 1], needs: [["goal"]] } });
  const ready = fieldWith({ wood: { at: [5, 1] } });
  expect(differ(pictureOf(waiting), pictureOf(ready))).toBe(false);
  expect(looksIn(pictureOf(ready))).toEqual(["waiting"]);
  expect(looksIn(pictureOf(ready, ["forward", "forward", "turn_left", "turn_left"]))).toEqual(["done"]);
});

test("the bar names the goal, a task underfoot and what has been activated", () => {
  const map = fieldWith({ wood: { at: [5, 0] }, furnace: { at: [5, 1], needs: [["beacon"]] } }, "beacon");
  const picture = pictureOf(map, ["forward"]);
  expect([
    shows(picture, "beacon", "goal"),
    shows(picture, "furnace", "waiting"),
    shows(picture, "wood", "done"),
  ]).toEqual([true, true, true]);
  expect(shows(pictureOf(map, ["forward", "forward"]), "furnace", "waiting")).toBe(false);
});

test("a bar with many activated tasks writes smaller, and then counts them and keeps the latest", () => {
  const after = (count) => {
    const tasks = Array.from({ length: count }, (_, at) => [`task${100 + at}`, { at: [5, 0] }]);
    return pictureOf(fieldWith(Object.fromEntries(tasks)), ["forward"]);
  };
  const [many, tooMany] = [after(30), after(255)];
  expect([shows(many, "task100", "done", 1), shows(many, "task129", "done", 1)]).toEqual([true, true]);
  expect([shows(tooMany, "(255)", "plain", 1), shows(tooMany, "task354", "done", 1)]).toEqual([true, true]);
});

test.each([
  ["x", 200],
  ["木", 200],
])("the last of a long name's characters shows: %s × %i", (char, length) => {
  const named = (last) => pictureOf(fieldWith({ [char.repeat(length - 1) + last]: { at: [5, 2] } }));
  expect(differ(named("a"), named("b"))).toBe(true);
});

test("no two characters look alike", () => {
  const owners = new Map();
  const twins = [];
  for (let unit = 0; unit < 0x2200; unit++) {
    const look = spell(`a${String.fromCharCode(unit)}a`)
      .map(({ dots }) => dots.map(String).sort())
      .join("|");
    if (owners.has(look)) twins.push(String.fromCharCode(owners.get(look), unit));
    owners.set(look, unit);
  }
  expect(twins).toEqual([]);
});

test("what the font lacks is spelled as an escape, which a name cannot imitate", () => {
  const backslash = spell("\\")[0];
  expect(spell("木")).toEqual([backslash, ...spell("u6728")]);
  expect(spell("\\u6728")).not.toEqual(spell("木"));
  expect(spell("a ")).toEqual([...spell("a"), backslash, ...spell("u0020")]);
  expect(spell("crème")).toHaveLength(5);
});
