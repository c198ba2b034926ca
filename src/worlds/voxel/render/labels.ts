import type { Art } from "./art.js";
import { placeInRows, placeNear, pointerOf } from "./placement.js";
import type { Sighted } from "./scene.js";
import { type Box, CLEAR_BAND, fill, WIDTH } from "./screen.js";
import { layOut, type Measure, type Paragraph, phraseFor, write } from "./text.js";

/** Tried in turn, until the labels fit in full. */
const IN_FULL: readonly Measure[] = [
  { scale: 2, width: 264, lines: 3 },
  { scale: 2, width: WIDTH, lines: 4 },
  { scale: 1, width: 210, lines: 9 },
  { scale: 1, width: WIDTH, lines: 24 },
];
/** For more text than a picture can hold. The last has room for a label on every cell in sight. */
const CUT_SHORT: readonly Measure[] = [
  { scale: 1, width: WIDTH, lines: 9 },
  { scale: 1, width: 318, lines: 4 },
  { scale: 1, width: 158, lines: 2 },
  { scale: 1, width: 158, lines: 1 },
];

interface Label {
  text: Paragraph;
  box: Box;
  subject: Box;
  colour: number;
}

/** Names the tasks of each cell in sight, above row `bottom`. No label covers another. */
export function drawLabels(pixels: Uint8Array, sighted: readonly Sighted[], bottom: number, art: Art): void {
  const labels = arrangeLabels(sighted, bottom, art);
  for (const label of labels) drawPointer(pixels, label, 2, art.ink.plate);
  for (const label of labels) drawPointer(pixels, label, 1, label.colour);
  for (const { text, box } of labels) {
    fill(pixels, box, art.ink.plate);
    write(pixels, text, box.x, box.y);
  }
}

function arrangeLabels(sighted: readonly Sighted[], bottom: number, art: Art): Label[] {
  // Far blocks crowd together, so they choose first. Near ones have room all round.
  const cells = sighted
    .toSorted((a, b) => b.cell.ahead - a.cell.ahead || a.cell.right - b.cell.right)
    .map(({ cell, subject }) => ({
      phrases: cell.tasks.map((task) => phraseFor(task, art)),
      subject: { ...subject, y: Math.min(subject.y, bottom - 1) },
      colour: art.ink[cell.look!],
    }));
  for (const measure of [...IN_FULL, ...CUT_SHORT]) {
    const texts = cells.map(({ phrases }) => layOut(phrases, measure));
    if (IN_FULL.includes(measure) && texts.some((text) => text.isCut)) continue;
    const requests = texts.map(({ width, height }, index) => ({
      width,
      height,
      subject: cells[index]!.subject,
    }));
    const boxes =
      placeNear(requests, bottom) ?? (measure.scale === 1 ? placeInRows(requests, bottom) : undefined);
    if (boxes) return cells.map((cell, index) => ({ ...cell, text: texts[index]!, box: boxes[index]! }));
  }
  throw new Error("The smallest labels found no room.");
}

function drawPointer(pixels: Uint8Array, { box, subject }: Label, radius: number, colour: number): void {
  const [x0, y0, x1, y1] = pointerOf(box, subject);
  const length = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0), 1);
  for (let step = 0; step <= length; step++) {
    const [x, y] = [
      x0 + Math.round(((x1 - x0) * step) / length),
      y0 + Math.round(((y1 - y0) * step) / length),
    ];
    if (y + radius > CLEAR_BAND.y && y - radius < CLEAR_BAND.y + CLEAR_BAND.height) continue;
    fill(pixels, { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius }, colour);
  }
}
