import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { printable } from "../../common/text.js";

const PAGE_WIDTH = 80;
export const RULE = "─".repeat(PAGE_WIDTH);
const PLAIN = /^[ -~]*$/;

/** Anyone's text as safe lines that fit the page. Lines after the first are indented by `hanging`. */
export function paragraph(text: string, indent = 0, hanging = indent): string[] {
  const safe = printable(text);
  // Measuring is slow, and a list of errors has many lines.
  const fits = PLAIN.test(safe) && indent + safe.length <= PAGE_WIDTH;
  const lines = fits ? [safe] : wrapAnsi(safe, PAGE_WIDTH - hanging, { hard: true }).split("\n");
  return lines.map((line, index) => " ".repeat(index === 0 ? indent : hanging) + line);
}

/** Cells set flush right in columns that end at the page's edge. */
export function cellsIn(widths: readonly number[], cells: readonly string[]): string {
  const line = cells.map((cell, index) => cell.padStart(widths[index]!)).join("");
  return line.padStart(PAGE_WIDTH).trimEnd();
}

/** A line of cells with a label in the blank at its left, or undefined if the label does not fit there. */
export function labelled(label: string, cells: string): string | undefined {
  const safe = printable(label);
  if (cells === "") return stringWidth(safe) <= PAGE_WIDTH ? safe : undefined;
  const width = stringWidth(safe);
  return width + 2 <= cells.search(/\S/) ? safe + cells.slice(width) : undefined;
}
