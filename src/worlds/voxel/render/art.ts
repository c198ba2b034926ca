import { type Look, mixPalette, type Palette, SKY_BANDS } from "./palette.js";
import { fill, HEIGHT, HORIZON, WIDTH } from "./screen.js";

/** Texels along a cell's edge, and along a task block's. */
export const TEXELS = 16;
export const BLOCK_TEXELS = 12;
/** The floor's texture is finer, so that the line round a cell can be thin. */
export const FLOOR_TEXELS = 2 * TEXELS;

/** The palette, and textures row by row, whose values count from one of its runs of colours. */
export interface Art extends Palette {
  backdrop: Uint8Array;
  earth: Uint8Array;
  grass: Uint8Array;
  paving: Uint8Array;
  lid: Uint8Array;
  emblem: Record<Look, Uint8Array>;
}

const EMBLEMS: Record<Look, string> = {
  waiting: "...##... ...##... ...##... ...##... ...##... ........ ...##... ...##...",
  goal: "...##... ...##... ######## .######. ..####.. .######. .##..##. .#....#.",
  done: "........ .......# ......## .....##. #...##.. ##.##... .###.... ..#.....",
};

/** Each is x, y and width, in pixels. */
const CLOUDS = [
  [24, 26, 112],
  [196, 46, 72],
  [296, 14, 96],
  [420, 42, 120],
  [572, 20, 88],
] as const;

let art: Art | undefined;

/** Everything that is the same in each frame, made when the first is drawn. */
export function loadArt(): Art {
  if (art) return art;
  const palette = mixPalette();
  art = {
    ...palette,
    backdrop: paintSky(palette),
    earth: texture(TEXELS, earthAt),
    grass: texture(FLOOR_TEXELS, (u, v) =>
      fromEdge(u, v, FLOOR_TEXELS) === 0 ? 4 : speckle(u >> 1, v >> 1, [0, 0, 0, 1, 1, 2, 3]),
    ),
    paving: texture(FLOOR_TEXELS, (u, v) => (fromEdge(u, v, FLOOR_TEXELS) < 3 ? 1 : 0)),
    lid: blockFace(""),
    emblem: {
      waiting: blockFace(EMBLEMS.waiting),
      goal: blockFace(EMBLEMS.goal),
      done: blockFace(EMBLEMS.done),
    },
  };
  return art;
}

function texture(side: number, valueAt: (u: number, v: number) => number): Uint8Array {
  return Uint8Array.from({ length: side * side }, (_, at) => valueAt(at % side, Math.floor(at / side)));
}

function fromEdge(u: number, v: number, side: number): number {
  return Math.min(u, v, side - 1 - u, side - 1 - v);
}

// A hash in whole numbers, so that every machine draws the same speckles.
function speckle(u: number, v: number, values: readonly number[]): number {
  const mixed = Math.imul(u * 73 + v * 1931 + 7, 0x9e3779b1);
  return values[(Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 16) % values.length]!;
}

function earthAt(u: number, v: number): number {
  const turf = speckle(u, 99, [2, 3, 3, 4]);
  if (v < turf) return speckle(u, v, [6, 6, 7]);
  if (v === turf) return 3;
  return speckle(u, v, [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4]);
}

function blockFace(emblem: string): Uint8Array {
  const rows = emblem.split(" ");
  return texture(BLOCK_TEXELS, (u, v) => {
    if (rows[v - 2]?.[u - 2] === "#") return 3;
    return [2, 1][fromEdge(u, v, BLOCK_TEXELS)] ?? 0;
  });
}

function paintSky({ sky, cloud }: Palette): Uint8Array {
  const pixels = new Uint8Array(WIDTH * HEIGHT);
  for (let y = 0; y < HEIGHT; y++) {
    const band = Math.min(SKY_BANDS - 1, Math.floor((y * SKY_BANDS) / (HORIZON + 20)));
    pixels.fill(sky + band, y * WIDTH, (y + 1) * WIDTH);
  }
  for (const [x, y, width] of CLOUDS) {
    fill(pixels, { x: x + width / 4, y: y - 7, width: width / 2, height: 7 }, cloud);
    fill(pixels, { x, y, width, height: 8 }, cloud);
    fill(pixels, { x, y: y + 8, width, height: 4 }, cloud + 1);
  }
  return pixels;
}
