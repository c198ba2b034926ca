import fc from "fast-check";
import seedrandom from "seedrandom";
import { parseMap } from "../../src/suite/parse-map.js";
import { Board } from "../../src/worlds/board.js";
import { actionOf, budgetFor } from "../../src/worlds/game.js";
import { renderFrame } from "../../src/worlds/voxel/render/frame.js";
import { VOXEL } from "../../src/worlds/voxel/voxel.js";
import { ACTIONS, isOpenOn } from "./plain-scorer.js";

/** FORAGE_SOAK=20 runs each property twenty times as often. */
export const runs = (count) => ({ seed: 7, numRuns: count * Number(process.env.FORAGE_SOAK ?? 1) });

export function play(map, words = []) {
  const game = VOXEL.start(new Board(map), budgetFor(map, VOXEL));
  for (const word of words) if (game.status === "open") game.step(actionOf(VOXEL, word));
  return game;
}

export const pictureOf = (map, words = []) => renderFrame(play(map, words));

/** The columns in which two frames differ in colour, not merely in palette index. */
export function changedColumns(a, b) {
  const coloursOf = ({ palette }) =>
    Int32Array.from({ length: palette.length / 3 }, (_, index) =>
      Buffer.from(palette).readUIntBE(index * 3, 3),
    );
  const [coloursA, coloursB] = [a, b].map(coloursOf);
  const [pixelsA, pixelsB] = [a.pixels, b.pixels];
  const columns = [];
  for (let x = 0; x < 640; x++) {
    for (let at = x; at < 640 * 360; at += 640) {
      if (pixelsA[at] === pixelsB[at] || coloursA[pixelsA[at]] === coloursB[pixelsB[at]]) continue;
      columns.push(x);
      break;
    }
  }
  return columns;
}

/** An open field that holds all that can be seen from its start. The goal is out of sight. */
export function fieldWith(tasks, goal = "goal") {
  const rows = Array(7).fill(".".repeat(11));
  return { rows, start: [5, 0], goal, tasks: { [goal]: { at: [0, 6] }, ...tasks }, budget: 50 };
}

/** A field with tasks all over it, beginning underfoot. */
export function crowdedField(count, nameLength) {
  const random = seedrandom("names");
  const name = () =>
    Array.from({ length: nameLength }, () => String.fromCharCode(97 + random() * 26)).join("");
  const tasks = Array.from({ length: count }, (_, at) => [name(), { at: [(at * 7 + 5) % 11, (at * 3) % 5] }]);
  return fieldWith(Object.fromEntries(tasks));
}

export function withCell(map, x, y, char) {
  const rows = map.rows.map((row, at) =>
    map.rows.length - 1 - at === y ? row.slice(0, x) + char + row.slice(x + 1) : row,
  );
  return { ...map, rows };
}

function reachableCells(map) {
  const cells = [map.start];
  for (const [x, y] of cells) {
    for (const [dx, dy] of [
      [0, 1],
      [1, 0],
      [0, -1],
      [-1, 0],
    ]) {
      const isNew = !cells.some(([otherX, otherY]) => otherX === x + dx && otherY === y + dy);
      if (isNew && isOpenOn(map)(x + dx, y + dy)) cells.push([x + dx, y + dy]);
    }
  }
  return cells;
}

/** Playable maps, from open fields to mazes. Tasks may share a cell, and some open cells are cut off. */
export function anyMap(longestSide) {
  const side = fc.integer({ min: 2, max: longestSide });
  const spot = fc.nat(999);
  return fc.noBias(
    fc
      .record({
        width: side,
        height: side,
        wallShare: fc.constantFrom(0, 15, 30, 40),
        dice: fc.array(fc.nat(99), { minLength: longestSide ** 2, maxLength: longestSide ** 2 }),
        startAt: spot,
        tasks: fc.array(
          fc.record({
            at: spot,
            needs: fc.array(fc.array(spot, { minLength: 1, maxLength: 2 }), { maxLength: 2 }),
          }),
          { minLength: 2, maxLength: 6 },
        ),
      })
      .map(({ width, height, wallShare, dice, startAt, tasks }) => {
        const start = [startAt % width, Math.floor(startAt / width) % height];
        const rows = Array.from({ length: height }, (_, y) =>
          dice
            .slice(y * width, (y + 1) * width)
            .map((die) => (die < wallShare ? "#" : "."))
            .join(""),
        );
        const ground = withCell({ rows, start }, ...start, ".");
        const cells = reachableCells(ground);
        const named = tasks.map(({ at, needs }, index) => [
          `T${index}`,
          {
            at: cells[at % cells.length],
            needs: index === 0 ? [] : needs.map((group) => group.map((need) => `T${need % index}`)),
          },
        ]);
        return parseMap({
          id: "drawn",
          ...ground,
          goal: named.at(-1)[0],
          tasks: Object.fromEntries(named),
          budget: 100,
        });
      }),
  );
}

export const anyWalk = (longest) =>
  fc.array(fc.constantFrom("forward", ...ACTIONS), { maxLength: longest, size: "max" });
