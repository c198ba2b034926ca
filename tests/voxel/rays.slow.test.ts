import fc from "fast-check";
import { expect, test } from "vitest";
import { cellKey, isOpenOn, trace } from "./plain-scorer.js";
import { changedColumns, crowdedField, fieldWith, pictureOf, runs, withCell } from "./support.js";

/** Each cell in sight at the start, with the rays that see it. */
function sightAtStart(map) {
  const cells = new Map();
  for (let ray = 0; ray < 640; ray++) {
    for (const [x, y] of trace({ x: map.start[0], y: map.start[1], heading: 0 }, ray, isOpenOn(map))) {
      if (!cells.has(cellKey(x, y))) cells.set(cellKey(x, y), { x, y, rays: [] });
      cells.get(cellKey(x, y)).rays.push(ray);
    }
  }
  cells.delete(cellKey(...map.start));
  return [...cells.values()];
}

const flipped = (map, { x, y }) => withCell(map, x, y, isOpenOn(map)(x, y) ? "#" : ".");

// With the agent at the back, in the middle, every cell that a ray can reach is on the map.
const anyField = fc.noBias(
  fc
    .tuple(fc.constantFrom(0, 8, 20, 35), fc.array(fc.nat(99), { minLength: 55, maxLength: 55 }))
    .map(([share, dice]) =>
      dice.reduce(
        (map, die, at) => (die < share && at !== 5 ? withCell(map, at % 11, Math.floor(at / 11), "#") : map),
        fieldWith({}),
      ),
    ),
);

test("turning a seen cell from wall to open, or back, changes the columns of its rays and no other", () => {
  fc.assert(
    fc.property(anyField, (map) => {
      const picture = pictureOf(map);
      for (const cell of sightAtStart(map)) {
        expect(changedColumns(picture, pictureOf(flipped(map, cell)))).toEqual(cell.rays);
      }
    }),
    runs(20),
  );
});

test("labels, task blocks and the bar hide that change in no column", () => {
  const crowds = fc.constantFrom(
    crowdedField(12, 10),
    crowdedField(55, 5),
    crowdedField(6, 200),
    crowdedField(256, 60),
  );
  fc.assert(
    fc.property(anyField, crowds, fc.nat(), ({ rows }, crowd, pick) => {
      const map = { ...crowd, rows };
      const cells = sightAtStart(map).sort((a, b) => a.rays.length - b.rays.length);
      const picture = pictureOf(map);
      for (const cell of [cells[0], cells[pick % cells.length]]) {
        const changed = new Set(changedColumns(picture, pictureOf(flipped(map, cell))));
        expect(cell.rays.filter((ray) => !changed.has(ray))).toEqual([]);
      }
    }),
    runs(15),
  );
});
