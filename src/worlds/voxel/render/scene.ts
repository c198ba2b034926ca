import { cellsCrossedBy, slopeOf } from "../sight.js";
import { type Art, BLOCK_TEXELS, FLOOR_TEXELS, TEXELS } from "./art.js";
import { type Box, EYE_HEIGHT, FOCAL_LENGTH, HEIGHT, HORIZON, rowOf, WALL_HEIGHT, WIDTH } from "./screen.js";
import { slotOf, type ViewCell } from "./view.js";

const BLOCK_SIDE = 5 / 16;
const SEAM_WIDTH = 1 / 64;
const SEAM_COLOUR = 5;

/** A task's cell that some ray sees. */
export interface Sighted {
  cell: ViewCell;
  /** What its label points at: the block, or a spot on the floor if a wall hides the block. */
  subject: Box;
}

/** The stretch of a ray inside one cell, as depths. */
interface Crossing {
  slot: number;
  near: number;
  far: number;
}

/** The rows that something takes in one column. */
type Strip = [x: number, top: number, bottom: number];

interface Column {
  pixels: Uint8Array;
  art: Art;
  x: number;
  slope: number;
}

let crossings: Crossing[][] | undefined;

function crossingsOf(ray: number): Crossing[] {
  const sideways = Math.abs(slopeOf(ray));
  return cellsCrossedBy(ray).map((cell) => ({
    slot: slotOf(cell),
    near: Math.max(cell.ahead, (Math.abs(cell.right) - 0.5) / sideways),
    far: Math.min(cell.ahead + 1, (Math.abs(cell.right) + 0.5) / sideways),
  }));
}

/** Draws each column from the cells that its ray sees, and from no other. */
export function drawScene(pixels: Uint8Array, view: readonly ViewCell[], art: Art): Sighted[] {
  crossings ??= Array.from({ length: WIDTH }, (_, ray) => crossingsOf(ray));
  const traces = new Map<ViewCell, { floor: Strip[]; block: Strip[] }>();
  for (let x = 0; x < WIDTH; x++) {
    const column = { pixels, art, x, slope: slopeOf(x) };
    const path = crossings[x]!;
    const wall = path.findIndex(({ slot }) => !view[slot]!.isOpen);
    // From the back, so that a task block covers what is behind it.
    for (let index = wall < 0 ? path.length - 1 : wall; index >= 0; index--) {
      const { slot, near, far } = path[index]!;
      const cell = view[slot]!;
      if (!cell.isOpen) {
        drawWall(column, cell, near);
        continue;
      }
      drawFloor(column, cell, near, far);
      // The block underfoot would hide the way ahead. The bar names it instead.
      if (!cell.look || index === 0) continue;
      if (!traces.has(cell)) traces.set(cell, { floor: [], block: [] });
      const { floor, block } = traces.get(cell)!;
      floor.push([x, rowOf(0, far), rowOf(0, near)]);
      const rows = drawBlock(column, cell);
      if (rows) block.push([x, ...rows]);
    }
  }
  return [...traces].map(([cell, { floor, block }]) => ({
    cell,
    subject: block.length > 0 ? boundsOf(block) : spotOn(floor),
  }));
}

function boundsOf(strips: readonly Strip[]): Box {
  const y = Math.min(...strips.map(([, top]) => top));
  const height = Math.max(...strips.map(([, , bottom]) => bottom)) - y;
  return { x: strips[0]![0], y, width: strips.length, height };
}

function spotOn(strips: readonly Strip[]): Box {
  const [x, top, bottom] = strips[strips.length >> 1]!;
  return { x, y: top + Math.min((bottom - top) >> 1, 8), width: 1, height: 1 };
}

function texel(share: number, texels: number): number {
  return Math.max(0, Math.min(texels - 1, (share * texels) | 0));
}

/** How far ahead row `y` meets a level surface at this height. */
function depthAt(y: number, height: number): number {
  return (FOCAL_LENGTH * (EYE_HEIGHT - height)) / (y + 0.5 - HORIZON);
}

// Each row of cells has colours of its own for front faces and for side faces. A ray that went on past
// this wall would meet another row or another kind of face, so even a grazed wall changes its column.
function drawWall({ pixels, art, x, slope }: Column, { right, ahead }: ViewCell, depth: number): void {
  const isFront = depth === ahead;
  const colours = (isFront ? art.wallFront : art.wallSide)[ahead]!;
  const along = isFront ? slope * depth - right + 0.5 : depth - ahead;
  const isSeam = along < SEAM_WIDTH || along > 1 - SEAM_WIDTH;
  const u = texel(along, TEXELS);
  let y = Math.max(0, rowOf(WALL_HEIGHT, depth));
  for (let v = 0; v < WALL_HEIGHT * TEXELS; v++) {
    const end = Math.min(HEIGHT, rowOf(WALL_HEIGHT - (v + 1) / TEXELS, depth));
    const colour = colours + (isSeam ? SEAM_COLOUR : art.earth[v * TEXELS + u]!);
    for (; y < end; y++) pixels[y * WIDTH + x] = colour;
  }
}

function drawFloor({ pixels, art, x, slope }: Column, cell: ViewCell, near: number, far: number): void {
  const { right, ahead, look } = cell;
  const colours = (look ? art.mark[look] : art.ground)[ahead]!;
  const texture = look ? art.paving : art.grass;
  const [start, end] = [rowOf(0, far), Math.min(HEIGHT, rowOf(0, near))];
  for (let y = start; y < end; y++) {
    const depth = depthAt(y, 0);
    // Far off, a row of pixels can step over the line at the cell's edge, which is how cells are counted.
    const v = y === start && far === ahead + 1 ? 0 : texel(depth - ahead, FLOOR_TEXELS);
    const u = texel(slope * depth - right + 0.5, FLOOR_TEXELS);
    pixels[y * WIDTH + x] = colours + texture[v * FLOOR_TEXELS + u]!;
  }
}

/** Draws the cube in the middle of a task's cell, if the ray meets it. Returns the rows that it took. */
function drawBlock({ pixels, art, x, slope }: Column, cell: ViewCell): [number, number] | undefined {
  const [left, front] = [cell.right - BLOCK_SIDE / 2, cell.ahead + 0.5 - BLOCK_SIDE / 2];
  const [atLeft, atRight] = [left / slope, (left + BLOCK_SIDE) / slope];
  const near = Math.max(front, Math.min(atLeft, atRight));
  const far = Math.min(front + BLOCK_SIDE, Math.max(atLeft, atRight));
  if (near >= far) return undefined;

  const colours = art.block[cell.look!];
  const across = (depth: number): number => texel((slope * depth - left) / BLOCK_SIDE, BLOCK_TEXELS);
  const deep = (depth: number): number => texel((depth - front) / BLOCK_SIDE, BLOCK_TEXELS);
  const [top, edge, bottom] = [rowOf(BLOCK_SIDE, far), rowOf(BLOCK_SIDE, near), rowOf(0, near)];
  for (let y = top; y < edge; y++) {
    const depth = depthAt(y, BLOCK_SIDE);
    pixels[y * WIDTH + x] = colours.top + art.lid[deep(depth) * BLOCK_TEXELS + across(depth)]!;
  }
  const [face, texture, u] =
    near === front
      ? [colours.front, art.emblem[cell.look!], across(near)]
      : [colours.side, art.lid, deep(near)];
  for (let y = edge; y < bottom; y++) {
    const v = texel((y + 0.5 - edge) / (bottom - edge), BLOCK_TEXELS);
    pixels[y * WIDTH + x] = face + texture[v * BLOCK_TEXELS + u]!;
  }
  return [top, bottom];
}
