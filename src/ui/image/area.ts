import type { Point } from "../../worlds/map.js";
import { type Replay, stepsBefore } from "./replay.js";

const BORDER = 2;

/** A rectangle of cells. */
export interface Area {
  left: number;
  bottom: number;
  columns: number;
  rows: number;
}

export function holds({ left, bottom, columns, rows }: Area, [x, y]: Point): boolean {
  return x >= left && x < left + columns && y >= bottom && y < bottom + rows;
}

/** The whole map if it fits. Else a part around the agent, which moves in jumps so that the eye can follow. */
export function areaAround(replay: Replay, moment: number, mostColumns: number, mostRows: number): Area {
  const span = (position: number, length: number, most: number): Point => {
    if (length <= most) return [0, length];
    const jump = Math.ceil(most / 2);
    const first = Math.floor(position / jump) * jump - Math.floor((most - jump) / 2);
    return [Math.max(0, Math.min(first, length - most)), most];
  };
  const [x, y] = replay.poseAt(moment).at;
  const [left, columns] = span(x, replay.discovery.width, mostColumns);
  const [bottom, rows] = span(y, replay.discovery.height, mostRows);
  return { left, bottom, columns, rows };
}

/** The whole map if its sides are at most `side`. Else all that the agent has seen, and a border. */
export function areaSeen({ discovery }: Replay, moment: number, side: number): Area {
  const { width, height } = discovery;
  if (Math.max(width, height) <= side) return { left: 0, bottom: 0, columns: width, rows: height };
  let [left, right, bottom, top] = [width, 0, height, 0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (discovery.groundAt(x, y, stepsBefore(moment)).startsWith("unseen")) continue;
      [left, right] = [Math.min(left, x), Math.max(right, x)];
      [bottom, top] = [Math.min(bottom, y), y];
    }
  }
  [left, bottom] = [Math.max(0, left - BORDER), Math.max(0, bottom - BORDER)];
  const [columns, rows] = [
    Math.min(width, right + BORDER + 1) - left,
    Math.min(height, top + BORDER + 1) - bottom,
  ];
  return { left, bottom, columns, rows };
}
