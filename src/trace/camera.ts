import type { Point } from "../worlds/map.js";
import type { Scene } from "./scene.js";

/** A rectangle of cells. */
export interface Area {
  left: number;
  top: number;
  columns: number;
  rows: number;
}

export function holds({ left, top, columns, rows }: Area, [x, y]: Point): boolean {
  return x >= left && x < left + columns && y <= top && y > top - rows;
}

/** All of a scene, less a border of so many cells. */
export function areaOf({ corner: [left, top], rows }: Scene, border = 0): Area {
  return {
    left: left + border,
    top: top - border,
    columns: rows[0]!.length - 2 * border,
    rows: rows.length - 2 * border,
  };
}

/** The least area that holds these cells, and one more on each side. */
export function areaAround(cells: readonly Point[]): Area {
  const spanOf = (axis: 0 | 1): Point =>
    cells.reduce<Point>(
      ([least, most], cell) => [Math.min(least, cell[axis] - 1), Math.max(most, cell[axis] + 1)],
      [Infinity, -Infinity],
    );
  const [[left, right], [bottom, top]] = [spanOf(0), spanOf(1)];
  return { left, top, columns: right - left + 1, rows: top - bottom + 1 };
}

/** A window on a map. It stays put while it holds all of the map, or else while there is room around the agent. */
export class Camera {
  private last: Area | undefined;

  /** A window of just this size, with a smaller map in its middle. */
  follow(map: Area, [x, y]: Point, [columns, rows]: Point): Area {
    const last = this.last?.columns === columns && this.last.rows === rows ? this.last : undefined;
    const left = startOf([map.left, map.columns], columns, x, last?.left);
    const top = -startOf([-map.top, map.rows], rows, -y, last && -last.top);
    this.last = { left, top, columns, rows };
    return this.last;
  }

  /** A window of at most this size, which never passes the map's edge. */
  crop(map: Area, agent: Point, [columns, rows]: Point): Area {
    return this.follow(map, agent, [Math.min(columns, map.columns), Math.min(rows, map.rows)]);
  }
}

function startOf([first, length]: Point, size: number, agent: number, was: number | undefined): number {
  if (length <= size) {
    const stillFits = was !== undefined && was <= first && first + length <= was + size;
    return stillFits ? was : first - Math.floor((size - length) / 2);
  }
  const clamp = (value: number, least: number, most: number): number =>
    Math.min(Math.max(value, least), most);
  const room = Math.floor(size / 3);
  const start = clamp(was ?? agent - Math.floor(size / 2), agent + room + 1 - size, agent - room);
  return clamp(start, first, first + length - size);
}

/** For a still in hindsight: the whole map if its sides are at most `side`, or else what was seen and a margin. */
export function areaSeen(scene: Scene, side: number): Area {
  const map = areaOf(scene, 1);
  if (Math.max(map.columns, map.rows) <= side) return map;
  const seen = scene.rows.flatMap((row, line) => {
    const run = /[#.?](.*[#.?])?/.exec(row);
    return run ? [{ line, first: run.index, last: run.index + run[0].length - 1 }] : [];
  });
  const margin = 2;
  const column = Math.max(1, Math.min(...seen.map(({ first }) => first)) - margin);
  const line = Math.max(1, seen[0]!.line - margin);
  return {
    left: scene.corner[0] + column,
    top: scene.corner[1] - line,
    columns: Math.min(map.columns, Math.max(...seen.map(({ last }) => last)) + margin) - column + 1,
    rows: Math.min(map.rows, seen.at(-1)!.line + margin) - line + 1,
  };
}
