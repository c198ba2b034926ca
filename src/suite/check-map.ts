import { InputError } from "../common/errors.js";
import { didYouMean, quote } from "../common/text.js";
import { DX, DY } from "../worlds/grid/grid-knowledge.js";
import { type ForageMap, isOpenAt, MAX_MAP_SIDE, MAX_TASKS, type Point } from "../worlds/map.js";

/** Refuses a map that passes a limit, or in which some task could never be activated. */
export function checkMap(map: ForageMap): void {
  checkRows(map.rows);
  checkGraph(map);
  checkPlacement(map);
}

function checkRows(rows: readonly string[]): void {
  const width = rows[0]!.length;
  if (width > MAX_MAP_SIDE || rows.length > MAX_MAP_SIDE) {
    throw new InputError(
      `the map has ${width} × ${rows.length} cells, and the limit is ${MAX_MAP_SIDE} × ${MAX_MAP_SIDE}. Make it smaller.`,
    );
  }
  rows.forEach((row, index) => {
    const stranger = /[^.#]/u.exec(row)?.[0];
    if (stranger !== undefined) {
      throw new InputError(
        `row ${index + 1} holds ${quote(stranger)}. Use "." for an open cell and "#" for a wall.`,
      );
    }
    if (row.length !== width) {
      throw new InputError(
        `row ${index + 1} has ${row.length} cells, but row 1 has ${width}. Pad it with "#".`,
      );
    }
  });
}

function checkGraph({ tasks, goal }: ForageMap): void {
  const names = Object.keys(tasks);
  if (names.length > MAX_TASKS) {
    throw new InputError(`the map has more tasks than the limit of ${MAX_TASKS}. Remove some.`);
  }
  const requireTask = (name: string, role: () => string): void => {
    if (Object.hasOwn(tasks, name)) return;
    throw new InputError(
      `${role()} ${quote(name)}.${didYouMean(name, names)} Add it to "tasks", or fix the name.`,
    );
  };
  requireTask(goal, () => "the goal is an unknown task,");

  const cleared = new Set<string>();
  const descend = (name: string, chain: readonly string[]): void => {
    if (cleared.has(name)) return;
    if (chain.includes(name)) {
      const cycle = [...chain.slice(chain.indexOf(name)), name].map(quote).join(" needs ");
      throw new InputError(`the prerequisites form a cycle: ${cycle}. Remove one of these links.`);
    }
    const longer = [...chain, name];
    for (const group of tasks[name]!.needs ?? []) {
      for (const parent of group) {
        requireTask(parent, () => `the task ${quote(name)} has an unknown prerequisite,`);
        descend(parent, longer);
      }
    }
    cleared.add(name);
  };
  for (const name of names) descend(name, []);
}

function checkPlacement({ rows, start, tasks }: ForageMap): void {
  const width = rows[0]!.length;
  const misplaced = (what: string, [x, y]: Point): InputError => {
    const where = x >= 0 && y >= 0 && x < width && y < rows.length ? "in a wall" : "outside the map";
    return new InputError(
      `${what} [${x}, ${y}] is ${where}. Move it to an open cell; [0, 0] is at the bottom left.`,
    );
  };
  if (!isOpenAt(rows, ...start)) throw misplaced("the start", start);

  const reached = new Uint8Array(width * rows.length);
  const queue = [start[1] * width + start[0]];
  reached[queue[0]!] = 1;
  for (let head = 0; head < queue.length; head++) {
    for (let direction = 0; direction < 4; direction++) {
      const x = (queue[head]! % width) + DX[direction]!;
      const y = Math.floor(queue[head]! / width) + DY[direction]!;
      if (!isOpenAt(rows, x, y) || reached[y * width + x]) continue;
      reached[y * width + x] = 1;
      queue.push(y * width + x);
    }
  }
  for (const [name, { at }] of Object.entries(tasks)) {
    if (!isOpenAt(rows, ...at)) throw misplaced(`the task ${quote(name)} is unreachable: its cell`, at);
    if (!reached[at[1] * width + at[0]]) {
      throw new InputError(
        `the task ${quote(name)} at [${at.join(", ")}] is unreachable from the start. Open a path to it.`,
      );
    }
  }
}
