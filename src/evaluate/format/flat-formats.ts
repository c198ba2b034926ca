// A flat table as CSV, JSON Lines, Markdown or LaTeX.

import { InputError } from "../../common/errors.js";
import { didYouMean, printable, quote } from "../../common/text.js";
import { csvOf } from "./csv.js";
import type { Cell, FlatTable } from "./flat-table.js";
import { markdownRow, markdownText } from "./markdown.js";

const DIGITS = 3;

/** `asked` names the columns, or is ["all"]. By default a program gets all, and a reader the brief ones. */
export function* writeTable(table: FlatTable, format: string, asked?: readonly string[]): Generator<string> {
  const isForReaders = format === "markdown" || format === "latex";
  const columns =
    asked?.[0] === "all" ? table.columns : (asked ?? (isForReaders ? table.brief : table.columns));
  const unknown = columns.find((column) => !table.columns.includes(column));
  if (unknown !== undefined) {
    throw new InputError(
      `--columns: these rows have no column ${quote(unknown)}.${didYouMean(unknown, table.columns)} The first line of --format csv lists them.`,
    );
  }
  const { head, line, foot = "" } = WRITERS[format]!;
  yield head(columns);
  for (const row of table.rows)
    yield line(
      columns.map((column) => row[column] ?? null),
      columns,
    );
  yield foot;
}

const csvLine = (cells: readonly Cell[]): string => csvOf([cells]);
const markdownLine = (cells: readonly Cell[]): string =>
  `${markdownRow(cells.map((cell) => markdownText(shown(cell))))}\n`;
const latexLine = (cells: readonly Cell[]): string =>
  `${cells.map((cell) => latexText(shown(cell))).join(" & ")} \\\\\n`;

interface Writer {
  head(columns: readonly string[]): string;
  line(cells: readonly Cell[], columns: readonly string[]): string;
  foot?: string;
}

const WRITERS: Record<string, Writer> = {
  csv: { head: csvLine, line: csvLine },
  jsonl: {
    head: () => "",
    line: (cells, columns) =>
      `${JSON.stringify(Object.fromEntries(columns.map((column, at) => [column, cells[at]])))}\n`,
  },
  markdown: {
    head: (columns) => `${markdownLine(columns)}${markdownRow(columns.map(() => "---"))}\n`,
    line: markdownLine,
  },
  // Plain LaTeX, so that it compiles in any document with no package.
  latex: {
    head: (columns) =>
      `\\begin{tabular}{${"l".repeat(columns.length)}}\n\\hline\n${latexLine(columns)}\\hline\n`,
    line: latexLine,
    foot: "\\hline\n\\end{tabular}\n",
  },
};

/** A cell for a reader. A share that is not quite none or all never rounds to it. */
function shown(cell: Cell): string {
  if (typeof cell !== "number" || Number.isInteger(cell))
    return cell === null ? "N/A" : printable(String(cell));
  let digits = DIGITS;
  while (Math.abs(cell) < 1 && Number.isInteger(Number(cell.toFixed(digits))) && digits < 15) digits += 1;
  return cell.toFixed(digits);
}

const LATEX_NAMES: Record<string, string> = {
  "\\": "textbackslash",
  "~": "textasciitilde",
  "^": "textasciicircum",
  "<": "textless",
  ">": "textgreater",
  "|": "textbar",
};

function latexText(text: string): string {
  return (
    text
      .replace(/[\\~^<>|&%$#_{}]/g, (char) => (LATEX_NAMES[char] ? `\\${LATEX_NAMES[char]}{}` : `\\${char}`))
      // The first two would be taken as options of the line break before them, and the rest as ligatures.
      .replace(/^[[*]|-(?=-)|[!?](?=`)/g, "{$&}")
      // LaTeX stops at a character that its fonts lack, which without a package is all but most of Latin-1.
      .replace(
        /[^ -~À-ÏÑ-Ýß-ïñ-ýÿ]/gu,
        (char) => `{[U+${char.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}]}`,
      )
  );
}
