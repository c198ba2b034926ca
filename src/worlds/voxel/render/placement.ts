import { type Box, CLEAR_BAND, WIDTH } from "./screen.js";

const STEP = 4;
/** The space between a label and what it names, which its pointer crosses. */
const POINTER = 5;
// Costs, as pixels of distance.
const COVERS_A_BLOCK = 150;
const CROSSES_A_POINTER = 100;
const NOT_ABOVE = 24;

/** A label's size, and what it names. */
export interface WantedLabel {
  width: number;
  height: number;
  subject: Box;
}

function overlap(a: Box, b: Box, margin = 0): boolean {
  return (
    a.x < b.x + b.width + margin &&
    b.x < a.x + a.width + margin &&
    a.y < b.y + b.height + margin &&
    b.y < a.y + a.height + margin
  );
}

const clamp = (value: number, from: number, length: number): number =>
  Math.max(from, Math.min(from + length - 1, value));

/** The ends of the line from a label to what it names. */
export function pointerOf(label: Box, subject: Box): [x0: number, y0: number, x1: number, y1: number] {
  const x = clamp(subject.x + (subject.width >> 1), label.x, label.width);
  const y = clamp(subject.y + (subject.height >> 1), label.y, label.height);
  return [x, y, clamp(x, subject.x, subject.width), clamp(y, subject.y, subject.height)];
}

function pointerBox(label: Box, subject: Box): Box {
  const [x0, y0, x1, y1] = pointerOf(label, subject);
  return {
    x: Math.min(x0, x1),
    y: Math.min(y0, y1),
    width: Math.abs(x1 - x0) + 1,
    height: Math.abs(y1 - y0) + 1,
  };
}

/** Puts each label as near to its subject as those before it allow, above row `bottom`, or gives up. */
export function placeNear(requests: readonly WantedLabel[], bottom: number): Box[] | undefined {
  const placed: Box[] = [];
  const pointers: Box[] = [];
  for (const { width, height, subject } of requests) {
    let best: Box | undefined;
    let least = Number.POSITIVE_INFINITY;
    // The lattice passes through the ideal place, centred just above the subject.
    const [idealX, idealY] = [subject.x + ((subject.width - width) >> 1), subject.y - POINTER - height];
    const rows = outwards(idealY, bottom - height);
    for (const x of outwards(idealX, WIDTH - width)) {
      const across =
        Math.max(subject.x - x - width, x - subject.x - subject.width, 0) + Math.abs(x - idealX) / 3;
      if (across >= least) break;
      for (const y of rows) {
        let cost = across + Math.max(subject.y - y - height, y - subject.y - subject.height, 0);
        if (y > idealY) cost += NOT_ABOVE;
        if (cost >= least) continue;
        const box = { x, y, width, height };
        if (overlap(box, CLEAR_BAND) || placed.some((other) => overlap(box, other, 2))) continue;
        const pointer = pointerBox(box, subject);
        for (const other of requests) {
          if (overlap(box, other.subject, POINTER)) cost += COVERS_A_BLOCK;
          else if (other.subject !== subject && overlap(pointer, other.subject))
            cost += CROSSES_A_POINTER / 2;
        }
        for (const other of placed) if (overlap(pointer, other)) cost += CROSSES_A_POINTER;
        for (const other of pointers) if (overlap(box, other)) cost += CROSSES_A_POINTER;
        if (cost < least) [best, least] = [box, cost];
      }
    }
    if (!best) return undefined;
    placed.push(best);
    pointers.push(pointerBox(best, subject));
  }
  return placed;
}

/** Positions from 0 to `last`, beginning with the nearest to `ideal`. */
function outwards(ideal: number, last: number): number[] {
  const start = clamp(ideal, 0, last + 1);
  const positions = [start];
  for (let offset = STEP; offset <= last; offset += STEP) positions.push(start - offset, start + offset);
  return positions.filter((position) => position >= 0 && position <= last);
}

/** Packs labels in rows from the top left, which wastes less room than `placeNear` does, or gives up. */
export function placeInRows(requests: readonly WantedLabel[], bottom: number): Box[] | undefined {
  const placed: Box[] = [];
  let [x, y, nextRow] = [0, 0, 0];
  for (const { width, height } of requests) {
    if (x + width > WIDTH) [x, y] = [0, nextRow];
    if (overlap({ x, y, width, height }, CLEAR_BAND))
      [x, y] = [0, Math.max(nextRow, CLEAR_BAND.y + CLEAR_BAND.height)];
    if (y + height > bottom) return undefined;
    placed.push({ x, y, width, height });
    x += width + 1;
    nextRow = Math.max(nextRow, y + height + 1);
  }
  return placed;
}
