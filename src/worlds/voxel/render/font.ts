import { ACCENTS, ICONS, SHEETS } from "./font-sheets.js";

/** A character's dots, as columns and rows from its top left corner. Accents reach up to row -2. */
export interface Glyph {
  dots: readonly (readonly [column: number, row: number])[];
  /** From its left edge to the next character's. */
  advance: number;
}

const SHEET_PITCH = 6;
const CEDILLA = "\u0327";
export const SPACE: Glyph = { dots: [], advance: 4 };

type Dots = Glyph["dots"];

let shapes: Map<string, Dots> | undefined;
const glyphs = new Map<string, Glyph>([[" ", SPACE]]);

function dotsOf(rows: readonly string[], firstRow = 0): Dots {
  return rows.flatMap((row, y) =>
    [...row].flatMap((dot, x) => (dot === "#" ? [[x, firstRow + y] as const] : [])),
  );
}

function trimmed(dots: Dots): Glyph {
  const columns = dots.map(([column]) => column);
  const left = Math.min(...columns);
  return {
    dots: dots.map(([column, row]) => [column - left, row]),
    advance: Math.max(...columns) - left + 2,
  };
}

function shapeOf(char: string): Dots | undefined {
  shapes ??= new Map(
    SHEETS.flatMap(([chars, ...rows]) =>
      [...chars!].map((char, index): [string, Dots] => [
        char,
        dotsOf(rows.map((row) => row.slice(index * SHEET_PITCH, (index + 1) * SHEET_PITCH))),
      ]),
    ),
  );
  return shapes.get(char) ?? accented(char);
}

function accented(char: string): Dots | undefined {
  const [base, mark, ...more] = char.normalize("NFD");
  const accent = ACCENTS[mark ?? ""]?.split(" ");
  // Ångström's sign, for one, falls apart as Å does. Only the letter itself gets the shape.
  if (!accent || more.length > 0 || !/[a-z]/i.test(base!) || char.normalize("NFC") !== char) return undefined;
  const letter = shapeOf(base === "i" ? "ı" : base!)!;
  const rows = letter.map(([, row]) => row);
  if (mark !== CEDILLA) return [...letter, ...dotsOf(accent, Math.max(-2, Math.min(...rows) - 3))];
  return Math.max(...rows) > 6 ? undefined : [...letter, ...dotsOf(accent, 7)];
}

function glyphOf(char: string): Glyph | undefined {
  const dots = glyphs.has(char) ? undefined : shapeOf(char);
  if (dots) glyphs.set(char, trimmed(dots));
  return glyphs.get(char);
}

export function iconOf(name: keyof typeof ICONS): Glyph {
  return trimmed(dotsOf(ICONS[name].split(" ")));
}

/**
 * Text as glyphs, so that no two texts look alike. What the font lacks is spelled as JSON would escape it,
 * `\u6728` for 木, and so is a space that could not be seen.
 */
export function spell(text: string): Glyph[] {
  return text.split("").flatMap((unit, at) => {
    if (unit === "\\") return [glyphOf(unit)!, glyphOf(unit)!];
    const isHidden = unit === " " && (at === 0 || at === text.length - 1 || text[at - 1] === " ");
    const glyph = isHidden ? undefined : glyphOf(unit);
    if (glyph) return [glyph];
    return [...`\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`].map((char) => glyphOf(char)!);
  });
}
