import { printable } from "../common/text.js";
import { pointKey } from "../worlds/knowledge.js";
import type { Point } from "../worlds/map.js";
import type { Summary } from "../worlds/summary.js";

const TASK_MARKS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const ANY_OTHER_TASK = "*";

/** The known cells as text, with a legend. The frame fits what is known, so it hides the map's size. */
export function drawKnownMap(
  { goal, position, facing, visited, frontier, walls, tasks }: Summary,
  key: string,
): string {
  const marks = new Map<number, string>();
  const mark = (points: readonly Point[], symbol: string): void => {
    for (const point of points) marks.set(pointKey(...point), symbol);
  };
  mark(walls, "#");
  mark(visited, ".");
  mark(frontier, "?");
  const legend = tasks.map(({ name, at, state }, index) => {
    const symbol = TASK_MARKS[index] ?? ANY_OTHER_TASK;
    mark([at], symbol);
    return `${symbol} ${printable(name)} at [${at}]: ${state}${name === goal ? ", the goal" : ""}`;
  });
  mark([position], "@");

  const known = [...walls, ...visited, ...frontier];
  const [xs, ys] = [span(known.map(([x]) => x)), span(known.map(([, y]) => y))];
  // Wide maps drop the gaps and all but the last digit of x, to keep the reply small.
  const isWide = xs.length > 40;
  const cellWidth = isWide ? 1 : Math.max(...xs.map((x) => String(x).length)) + 1;
  const labelWidth = Math.max(3, ...ys.map((y) => String(y).length));
  const row = (label: string, cells: string[]): string =>
    `${label.padStart(labelWidth)} ${cells.map((cell) => cell.slice(-cellWidth).padStart(cellWidth)).join("")}`.trimEnd();
  return [
    row("y/x", xs.map(String)),
    ...ys.reverse().map((y) =>
      row(
        String(y),
        xs.map((x) => marks.get(pointKey(x, y)) ?? " "),
      ),
    ),
    `@ you at [${position}]${facing ? ` facing ${facing}` : ""}; ${key}` +
      `; # wall; blank unknown${isWide ? `; x runs from ${xs[0]}` : ""}`,
    ...legend,
  ].join("\n");
}

function span(values: readonly number[]): number[] {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  return Array.from({ length: most - least + 1 }, (_, index) => least + index);
}
