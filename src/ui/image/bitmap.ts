import type { Frame } from "../../worlds/game.js";
import type { Point } from "../../worlds/map.js";
import { type Glyph, iconOf, spell } from "../../worlds/voxel/render/font.js";
import { advanceOf } from "../../worlds/voxel/render/text.js";
import { COLOURS, type Colour, type Lettering, type Pen } from "./pen.js";

const NAMES = Object.keys(COLOURS) as Colour[];
const CAPITAL_HEIGHT = 7;

/** A pen for pixels. Each is an index into `COLOURS`, or past them into the palette of a pasted frame. */
export class Bitmap implements Pen {
  readonly pixels: Uint8Array;
  readonly palette = NAMES.map((name) => [...Buffer.from(COLOURS[name].slice(1), "hex")]);

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.pixels = new Uint8Array(width * height).fill(NAMES.indexOf("paper"));
  }

  box([x, y]: Point, width: number, height: number, colour: Colour): void {
    const index = NAMES.indexOf(colour);
    const [left, right] = [Math.max(0, Math.round(x)), Math.min(this.width, Math.round(x + width))];
    if (left >= right) return;
    for (let row = Math.max(0, Math.round(y)); row < Math.min(this.height, Math.round(y + height)); row++) {
      this.pixels.fill(index, row * this.width + left, row * this.width + right);
    }
  }

  disc([x, y]: Point, radius: number, colour: Colour): void {
    for (let row = Math.round(y - radius); row < Math.round(y + radius); row++) {
      const half = Math.sqrt(Math.max(0, radius ** 2 - (row + 0.5 - y) ** 2));
      this.box([x - half, row], 2 * half, 1, colour);
    }
  }

  polygon(points: readonly Point[], colour: Colour): void {
    const heights = points.map(([, y]) => y);
    for (let row = Math.floor(Math.min(...heights)); row < Math.max(...heights); row++) {
      const level = row + 0.5;
      const crossings = points
        .flatMap(([x1, y1], index) => {
          const [x2, y2] = points.at(index - 1)!;
          return y1 <= level === y2 <= level ? [] : [x1 + ((level - y1) * (x2 - x1)) / (y2 - y1)];
        })
        .sort((a, b) => a - b);
      for (let at = 0; at < crossings.length; at += 2) {
        this.box([crossings[at]!, row], crossings[at + 1]! - crossings[at]!, 1, colour);
      }
    }
  }

  text([x, y]: Point, text: string, { colour, size = 14, centred, room = this.width }: Lettering): number {
    const scale = size < 13 ? 1 : 2;
    const glyphs = cutTo(spell(text), room / scale);
    const width = (advanceOf(glyphs) - 1) * scale;
    let left = Math.round(centred ? x - width / 2 : x);
    const top = Math.round(y - (CAPITAL_HEIGHT * scale) / 2);
    for (const { dots, advance } of glyphs) {
      for (const [column, row] of dots)
        this.box([left + column * scale, top + row * scale], scale, scale, colour);
      left += advance * scale;
    }
    return width;
  }

  paste([left, top]: Point, { width, height, pixels, palette }: Frame): void {
    for (let row = 0; row < height; row++) {
      const start = (top + row) * this.width + left;
      for (let x = 0; x < width; x++) this.pixels[start + x] = pixels[row * width + x]! + NAMES.length;
    }
    for (let at = 0; at < palette.length; at += 3)
      this.palette[NAMES.length + at / 3] = [...palette.subarray(at, at + 3)];
  }
}

/** Breaks text between words, into lines that fit a width at the usual size. */
export function wrapLetters(text: string, room: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && 2 * advanceOf(spell(longer)) <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

function cutTo(glyphs: Glyph[], room: number): Glyph[] {
  if (advanceOf(glyphs) <= room) return glyphs;
  const cut = iconOf("cut");
  let taken = cut.advance;
  const first = glyphs.findIndex(({ advance }) => {
    taken += advance;
    return taken > room;
  });
  return [...glyphs.slice(0, first), cut];
}
