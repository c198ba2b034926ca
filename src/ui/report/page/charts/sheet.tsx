import type { VNode } from "preact";
import { wrap } from "./text.js";

const WIDTH = 1200;
const MARGIN = 32;
const GAP = 16;
const SIGN_WIDTH = 26;
const TYPE = { title: 22, text: 15, caption: 13 };
const LEADING = 1.4;

/** What the pictures of a sheet are drawn for. It is the same on every screen. */
export const SHEET_FRAME = { width: WIDTH - 2 * MARGIN, type: 16 };

export interface Picture {
  /** With a `width` and a `height`. */
  svg: SVGSVGElement;
  caption?: string;
}

interface KeyEntry {
  text: string;
  /** About 16 pixels wide, around the origin. */
  sign: VNode;
}

/** A figure with all that it takes to read it away from the report. */
export interface Sheet {
  title: string;
  /** What was played, and how often. */
  scope: string[];
  /** Set side by side, in as many rows as they need. */
  pictures: Picture[];
  key?: KeyEntry[];
  notes: string[];
}

/** The width of each of so many pictures in a row. */
export function columnWidth(columns: number): number {
  return Math.floor((SHEET_FRAME.width - (columns - 1) * GAP) / columns);
}

/** A block that is drawn once its corner is known. */
interface Block {
  width: number;
  height: number;
  at(x: number, y: number, rowHeight: number): VNode;
}

/** The sheet but for its pictures, which are each given their `x` and `y` on it. */
export function layOutSheet({ title, scope, pictures, key = [], notes }: Sheet): VNode {
  const paragraph = (text: string): Block => textBlock(text, SHEET_FRAME.width, TYPE.text, "var(--muted)");
  const parts = [
    [textBlock(title, SHEET_FRAME.width, TYPE.title, "var(--ink)"), ...scope.map(paragraph)],
    pictures.map(pictureBlock),
    keyBlocks(key),
    notes.map(paragraph),
  ];
  const drawn: VNode[] = [];
  let top = MARGIN;
  for (const blocks of parts.filter(({ length }) => length > 0)) {
    for (const row of rowsOf(blocks)) {
      const height = tallestOf(row);
      let left = MARGIN;
      for (const block of row) {
        drawn.push(block.at(left, top, height));
        left += block.width + GAP;
      }
      top += height;
    }
    top += GAP;
  }
  const height = Math.ceil(top - GAP + MARGIN);
  return (
    <svg width={WIDTH} height={height} viewBox={`0 0 ${WIDTH} ${height}`}>
      <title>{title}</title>
      <rect width={WIDTH} height={height} fill="var(--card)" />
      {drawn}
    </svg>
  );
}

function tallestOf(row: readonly Block[]): number {
  return Math.max(...row.map(({ height }) => height));
}

function rowsOf(blocks: readonly Block[]): Block[][] {
  const rows: Block[][] = [];
  let room = 0;
  for (const block of blocks) {
    if (block.width > room) {
      rows.push([]);
      room = SHEET_FRAME.width;
    }
    rows.at(-1)!.push(block);
    room -= block.width + GAP;
  }
  return rows;
}

function textBlock(text: string, width: number, size: number, colour: string): Block {
  const lines = wrap(text, width, size);
  return {
    width,
    height: lines.length * size * LEADING,
    at: (x, y) => (
      <text font-size={size} fill={colour}>
        {lines.map((line, index) => (
          <tspan key={index} x={x} y={Math.round(y + size * (1 + index * LEADING))}>
            {line}
          </tspan>
        ))}
      </text>
    ),
  };
}

function pictureBlock({ svg, caption }: Picture): Block {
  const [width, height] = ["width", "height"].map((name) => Number(svg.getAttribute(name))) as [
    number,
    number,
  ];
  const words = caption === undefined ? undefined : textBlock(caption, width, TYPE.caption, "var(--ink)");
  return {
    width,
    height: height + GAP + (words?.height ?? 0),
    at(x, y, rowHeight) {
      // Under captions of any length, the axes of a row still line up.
      svg.setAttribute("y", String(Math.round(words ? y + rowHeight - height - GAP : y)));
      svg.setAttribute("x", String(x));
      return <>{words?.at(x, y, rowHeight)}</>;
    },
  };
}

/** In two columns, if that is clearly shorter than one. */
function keyBlocks(key: readonly KeyEntry[]): Block[] {
  const heightOf = (blocks: Block[]): number => rowsOf(blocks).reduce((sum, row) => sum + tallestOf(row), 0);
  const [one, two] = [keyInColumns(key, 1), keyInColumns(key, 2)];
  return heightOf(two) < 0.8 * heightOf(one) ? two : one;
}

/** Each column is read from the top. */
function keyInColumns(key: readonly KeyEntry[], columns: number): Block[] {
  const [width, rows] = [columnWidth(columns), Math.ceil(key.length / columns)];
  return Array.from({ length: rows * columns }, (_, place) => {
    const entry = key[(place % columns) * rows + Math.floor(place / columns)];
    const words = textBlock(entry?.text ?? "", width - SIGN_WIDTH, TYPE.text, "var(--ink)");
    return {
      width,
      height: words.height,
      at: (x, y, rowHeight) => (
        <>
          {entry && <g transform={`translate(${x + 9} ${Math.round(y) + 10})`}>{entry.sign}</g>}
          {entry && words.at(x + SIGN_WIDTH, y, rowHeight)}
        </>
      ),
    };
  });
}
