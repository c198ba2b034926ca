import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { printable } from "../../common/text.js";
import type { Frame } from "../../worlds/game.js";
import type { Point } from "../../worlds/map.js";
import { pngInBase64 } from "../../worlds/png.js";
import { escapeMarkup } from "../markup.js";
import { cutTo } from "../replay.js";
import { COLOURS, type Colour, type Lettering, type Pen } from "./pen.js";

const SIZE = 13;
/** Of the font's size. The viewer picks the font, so only one of fixed pitch has a width that can be known. */
const PITCH = 0.61;
const FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const NOT_IN_XML = /[\p{Cs}\ufffe\uffff]/gu;

/** A pen for SVG. */
export class SvgPen implements Pen {
  private readonly elements: string[] = [];

  box([x, y]: Point, width: number, height: number, colour: Colour): void {
    const outline = `M${short(x)} ${short(y)}h${short(width)}v${short(height)}h${short(-width)}z`;
    // Without crisp edges, seams show between cells that touch.
    this.elements.push(`<path class="box" fill="${COLOURS[colour]}" d="${outline}"/>`);
  }

  disc([x, y]: Point, radius: number, colour: Colour): void {
    this.elements.push(
      `<circle fill="${COLOURS[colour]}" cx="${short(x)}" cy="${short(y)}" r="${short(radius)}"/>`,
    );
  }

  polygon(points: readonly Point[], colour: Colour): void {
    this.elements.push(
      `<polygon fill="${COLOURS[colour]}" points="${points.map((point) => point.map(short)).join(" ")}"/>`,
    );
  }

  text([x, y]: Point, text: string, { colour, size = SIZE, bold, centred, room }: Lettering): number {
    if (text === "") return 0;
    const whole = printable(text);
    const shown = room === undefined ? whole : cutTo(whole, Math.floor(room / (size * PITCH)));
    const attributes = [
      `x="${short(x)}" y="${short(y + size * 0.36)}" fill="${COLOURS[colour]}"`,
      size !== SIZE && `font-size="${short(size)}"`,
      bold && 'font-weight="bold"',
      centred && 'text-anchor="middle"',
    ];
    const tip = shown === whole ? "" : `<title>${escaped(whole)}</title>`;
    this.elements.push(`<text ${attributes.filter(Boolean).join(" ")}>${escaped(shown)}${tip}</text>`);
    return stringWidth(shown) * size * PITCH;
  }

  paste([x, y]: Point, frame: Frame): void {
    const png = pngInBase64(frame);
    this.elements.push(
      `<image x="${x}" y="${y}" width="${frame.width}" height="${frame.height}" href="data:image/png;base64,${png}"/>`,
    );
  }

  finish(width: number, height: number, title: string): string {
    return [
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}" font-size="${SIZE}">`,
      `<title>${escaped(printable(title))}</title>`,
      "<style>.box{shape-rendering:crispEdges}</style>",
      `<rect width="${width}" height="${height}" rx="8" fill="${COLOURS.paper}"/>`,
      ...this.elements,
      "</svg>\n",
    ].join("\n");
  }
}

/** Breaks text between words, into lines that fit a width at the usual size. */
export function wrapType(text: string, room: number): string[] {
  return wrapAnsi(text, Math.floor(room / (SIZE * PITCH)), { hard: true }).split("\n");
}

function short(length: number): number {
  return Math.round(length * 10) / 10;
}

function escaped(text: string): string {
  return escapeMarkup(text.replace(NOT_IN_XML, "\ufffd"));
}
