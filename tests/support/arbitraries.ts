import fc from "fast-check";

export const DIRECTIONS = ["up", "down", "left", "right"];

/** Every property test draws the same cases on every run. */
export const seeded = (numRuns) => ({ seed: 2604, numRuns });

/** The open cells that can be walked to from the start. */
export function reachable(rows, start) {
  const cells = new Map([[start.join(), start]]);
  for (const [x, y] of cells.values()) {
    for (const next of [
      [x, y + 1],
      [x, y - 1],
      [x - 1, y],
      [x + 1, y],
    ]) {
      if (rows[rows.length - 1 - next[1]]?.[next[0]] === ".") cells.set(next.join(), next);
    }
  }
  return [...cells.values()];
}

const pick = fc.nat(1000);

/** Small maps with loops, dead ends, shared cells and and/or needs. */
export const anyMap = fc
  .record({
    width: fc.integer({ min: 2, max: 7 }),
    height: fc.integer({ min: 1, max: 6 }),
    walls: fc.array(fc.constantFrom(...".....##"), { minLength: 42, maxLength: 42 }),
    start: fc.tuple(pick, pick),
    tasks: fc.array(
      fc.record({
        cell: pick,
        needs: fc.array(fc.array(pick, { minLength: 1, maxLength: 3 }), { maxLength: 2 }),
      }),
      { minLength: 2, maxLength: 7 },
    ),
  })
  .map(({ width, height, walls, start: [sx, sy], tasks }) => {
    const start = [sx % width, sy % height];
    const cells = walls.with((height - 1 - start[1]) * width + start[0], ".");
    const rows = Array.from({ length: height }, (_, row) =>
      cells.slice(row * width, (row + 1) * width).join(""),
    );
    const open = reachable(rows, start);
    const entries = tasks.map(({ cell, needs }, index) => [
      `T${index}`,
      {
        at: open[cell % open.length],
        needs: index === 0 ? [] : needs.map((group) => group.map((n) => `T${n % index}`)),
      },
    ]);
    return { rows, start, goal: `T${tasks.length - 1}`, tasks: Object.fromEntries(entries), budget: 70 };
  });

/** Mostly directions, and now and then a word that is none. */
export const anyActions = fc.array(fc.constantFrom(...DIRECTIONS, ...DIRECTIONS, ...DIRECTIONS, "jump"), {
  minLength: 10,
  maxLength: 90,
  size: "max",
});
