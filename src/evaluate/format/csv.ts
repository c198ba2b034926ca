import { type Input, type Options, stringify } from "csv-stringify/sync";
import { inert } from "../../common/text.js";

/** Rows as CSV in which no text can act on a spreadsheet or a terminal. */
export function csvOf(rows: Input, options: Pick<Options, "header" | "columns"> = {}): string {
  return inert(stringify(rows, { ...options, escape_formulas: true, cast: { boolean: String } }));
}
