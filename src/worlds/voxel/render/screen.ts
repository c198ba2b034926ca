import { RAY_COUNT } from "../sight.js";

export const WIDTH = RAY_COUNT;
export const HEIGHT = 360;
/** The first row below eye level. It is high, because the floor says more than the sky does. */
export const HORIZON = 106;
/** Pixels for each unit of length, one unit ahead. */
export const FOCAL_LENGTH = WIDTH / 2;

// Lengths are in cells.
export const EYE_HEIGHT = 9 / 16;
export const WALL_HEIGHT = 14 / 16;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/**
 * Rows that the farthest wall reaches and no task block does. Labels and the bar stay out of them,
 * so every column always shows the wall that ends its ray, or that none does.
 */
export const CLEAR_BAND: Box = { x: 0, y: HORIZON - 20, width: WIDTH, height: 6 };

/** The first row whose middle lies below a point at this height and depth. It may be off the screen. */
export function rowOf(height: number, depth: number): number {
  return Math.round(HORIZON + (FOCAL_LENGTH * (EYE_HEIGHT - height)) / depth);
}

/** Paints the part of a box that is on the screen. */
export function fill(pixels: Uint8Array, { x, y, width, height }: Box, colour: number): void {
  const [left, right] = [Math.max(x, 0), Math.min(x + width, WIDTH)];
  for (let row = Math.max(y, 0); row < Math.min(y + height, HEIGHT); row++) {
    pixels.fill(colour, row * WIDTH + left, row * WIDTH + Math.max(left, right));
  }
}
