import type { Art } from "./art.js";
import { type Glyph, iconOf, SPACE, spell } from "./font.js";
import { fill } from "./screen.js";
import type { ShownTask } from "./view.js";

// In dots of the font, each of which is `scale` pixels wide.
const LINE_PITCH = 10;
const MARGIN = 2;
const PHRASE_GAP = 9;

/** Glyphs of one colour, which stay on one line if any line could hold them. */
export interface Phrase {
  glyphs: readonly Glyph[];
  colour: number;
}

/** The room that a paragraph may take. */
export interface Measure {
  scale: number;
  /** In pixels. */
  width: number;
  lines: number;
}

/** Text laid out in lines. Its size is in pixels, margins included. */
export interface Paragraph {
  letters: { glyph: Glyph; colour: number; column: number; line: number }[];
  scale: number;
  width: number;
  height: number;
  isCut: boolean;
}

/** A task's name, after the icon of its look and in that look's colour. */
export function phraseFor({ name, look }: ShownTask, { ink }: Art): Phrase {
  return { glyphs: [iconOf(look), SPACE, ...spell(name)], colour: ink[look] };
}

export function advanceOf(glyphs: readonly Glyph[]): number {
  return glyphs.reduce((sum, glyph) => sum + glyph.advance, 0);
}

// What must fit on the line for a glyph to go there: its whole word, if it begins one that is not too long.
function roomNeeded(glyphs: readonly Glyph[], at: number, limit: number): number {
  if (glyphs[at - 1] !== SPACE) return glyphs[at]!.advance;
  const end = glyphs.indexOf(SPACE, at);
  const word = advanceOf(glyphs.slice(at, end < 0 ? undefined : end));
  return word <= limit ? word : glyphs[at]!.advance;
}

/** Sets phrases one after another. What passes the last line is cut, and the cut is marked. */
export function layOut(phrases: readonly Phrase[], { scale, width, lines }: Measure): Paragraph {
  const cut = iconOf("cut");
  const limit = Math.floor(width / scale) - 2 * MARGIN - cut.advance;
  const letters: Paragraph["letters"] = [];
  let [column, line, widest] = [0, 0, 0];
  const put = (glyph: Glyph, colour: number): void => {
    letters.push({ glyph, colour, column, line });
    column += glyph.advance;
    widest = Math.max(widest, column);
  };
  const finish = (isCut: boolean): Paragraph => {
    const height = ((line + 1) * LINE_PITCH + MARGIN) * scale;
    return { letters, scale, width: (widest - 1 + 2 * MARGIN) * scale, height, isCut };
  };

  for (const { glyphs, colour } of phrases) {
    for (const [at, glyph] of glyphs.entries()) {
      const gap = at === 0 && column > 0 ? PHRASE_GAP : 0;
      const needed = gap > 0 ? gap + advanceOf(glyphs) : roomNeeded(glyphs, at, limit);
      if (column + needed <= limit) column += gap;
      else if (line + 1 < lines) [column, line] = [0, line + 1];
      else {
        put(cut, colour);
        return finish(true);
      }
      put(glyph, colour);
    }
  }
  return finish(false);
}

export function write(pixels: Uint8Array, { letters, scale }: Paragraph, left: number, top: number): void {
  for (const { glyph, colour, column, line } of letters) {
    for (const [across, down] of glyph.dots) {
      const [x, y] = [
        left + (MARGIN + column + across) * scale,
        top + (MARGIN + line * LINE_PITCH + down) * scale,
      ];
      fill(pixels, { x, y, width: scale, height: scale }, colour);
    }
  }
}
