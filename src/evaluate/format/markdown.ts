import { printable } from "../../common/text.js";

/** A row of a table. The cells are forage's own words, `markdownText`, or code spans with no bar in them. */
export function markdownRow(cells: readonly string[]): string {
  return `| ${cells.join(" | ").replaceAll("<", "&lt;")} |`;
}

const MARKUP_SIGNS = /[\\`*[\]|~$&#]/;
/** One inside a word is no markup, and stays readable. */
const OUTER_UNDERSCORE = /(?<![^\W_])_|_(?![^\W_])/;
/** GitHub makes a link of a bare address, and a mention of a name. */
const LINK_SIGNS = /:(?=\/\/)|(?<=www)\.|@/;
const TO_ESCAPE = new RegExp(`${MARKUP_SIGNS.source}|${OUTER_UNDERSCORE.source}|${LINK_SIGNS.source}`, "g");

/** Anyone's text as a cell or a sentence. */
export function markdownText(text: string): string {
  return printable(text).replace(TO_ESCAPE, "\\$&").replaceAll("<", "&lt;");
}

export function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  return `${fence} ${printable(text)} ${fence}`;
}

/** A block of one line. */
export function codeBlock(line: string, language: string): string {
  const fence = fenceFor(line, 3);
  return `${fence}${language}\n${printable(line)}\n${fence}`;
}

/** Nothing in code is markup, as long as its fence is longer than any run of backticks inside. */
function fenceFor(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));
}
