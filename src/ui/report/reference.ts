import { basename } from "node:path";
import { CsvError, parse } from "csv-parse/sync";
import { atLine, InputError } from "../../common/errors.js";
import { readText } from "../../common/lines.js";
import { didYouMean, listed, printable, quote } from "../../common/text.js";
import type { PublishedResult, Reference } from "./data.js";

const MOST_RESULTS = 200;
/** Title rows and blank ones may stand above the header. */
const MOST_LINES = 10 * MOST_RESULTS;
const DELIMITERS = [",", ";", "\t"];
const FORM = "It needs the columns model, success, exploration and exploitation, and may have mode and n.";

/** Each column, and the other names that it goes by. */
const COLUMNS = {
  model: ["agent"],
  success: ["success_rate"],
  exploration: ["exploration_error", "exploration_error_rate"],
  exploitation: ["exploitation_error", "exploitation_error_rate"],
  mode: [],
  n: ["runs", "episodes"],
};
type ColumnName = keyof typeof COLUMNS;
const SHARES = ["success", "exploration", "exploitation"] as const;
type Share = (typeof SHARES)[number];
const NO_VALUE = /^(|-|–|—|n\/?a|#n\/a|nan|null|none)$/i;

interface CsvRow {
  cells: string[];
  line: number;
}

/** A share as it was written. `isPercent` is known only where the cell or its heading says so. */
interface Written {
  value: number;
  isPercent: boolean;
}

/** Reads a CSV of published results, best success first. */
export function readReference(path: string): Omit<Reference, "warnings"> {
  const [header, ...rows] = tableIn(path);
  if (rows.length === 0)
    throw new InputError(`${path} has a header and no results. Add a row for each model.`);
  if (rows.length > MOST_RESULTS)
    throw new InputError(
      `${path} has more than ${MOST_RESULTS} results, which no chart can show. Keep fewer.`,
    );
  const each = <Value>(read: (row: CsvRow, index: number) => Value, from = rows): Value[] =>
    from.map((row, index) => {
      try {
        return read(row, index);
      } catch (error) {
        throw atLine(error, path, row.line);
      }
    });
  const [columns] = each(({ cells }) => new Columns(cells), [header!]);
  const written = each(({ cells }) => columns!.read(cells));

  // A file is in shares or in percent throughout, and a number above 1 shows which.
  const bare = (name: Share): number[] =>
    written.flatMap(({ [name]: share }) => (share && !share.isPercent ? share.value : []));
  const inPercent = SHARES.filter((name) => bare(name).some((value) => value > 1));
  const unclear = SHARES.find((name) => !inPercent.includes(name) && bare(name).some((value) => value > 0));
  const results = each((_, index): PublishedResult => {
    const { name, episodes, ...shares } = written[index]!;
    const [success, exploration, exploitation] = SHARES.map((column) => {
      const share = shares[column];
      if (!share) return null;
      if (unclear && !share.isPercent && share.value > 1) {
        throw new InputError(
          `${column} is ${share.value}, as if in percent, but ${unclear} never passes 1. ` +
            "Write shares from 0 to 1, or put % in each heading or cell that is in percent.",
        );
      }
      return share.isPercent || inPercent.length > 0 ? share.value / 100 : share.value;
    });
    return {
      name,
      episodes,
      success: success!,
      exploration_error_rate: exploration!,
      exploitation_error_rate: exploitation!,
    };
  });
  return { file: printable(basename(path)), results: results.sort((a, b) => b.success - a.success) };
}

/** The rows from the header on. The delimiter is the one that parts the header. */
function tableIn(path: string): CsvRow[] {
  const text = readText(path);
  const isHeader = ({ cells }: CsvRow): boolean =>
    cells.filter(Boolean).length > 1 &&
    cells.some((cell) => ["model", ...COLUMNS.model].includes(keyOf(cell)));
  let fault: CsvError | undefined;
  for (const delimiter of DELIMITERS) {
    const rows: CsvRow[] = [];
    try {
      parse(text, {
        delimiter,
        record_delimiter: ["\r\n", "\n", "\r"],
        to: MOST_LINES,
        trim: true,
        relax_column_count: true,
        relax_quotes: true,
        skip_records_with_empty_values: true,
        on_record: (cells: string[], { lines }) => void rows.push({ cells, line: lines }),
      });
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      if (rows.some(isHeader)) fault = error;
      continue;
    }
    if (rows.some(isHeader)) return rows.slice(rows.findIndex(isHeader));
  }
  if (fault)
    throw new InputError(`${path} is not valid CSV: ${printable(fault.message)}. Save it again as CSV.`);
  throw new InputError(`${path} has no header with a model column. ${FORM}`);
}

/** "Success (%)" is `success`. */
function keyOf(heading: string): string {
  return (heading.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("_");
}

class Columns {
  private readonly keys: string[];

  constructor(private readonly headings: readonly string[]) {
    this.keys = headings.map(keyOf);
    const missing = SHARES.filter((name) => this.placeOf(name) < 0 && !this.countsOf(name));
    if (missing.length > 0) {
      const hint = didYouMean(missing[0]!, this.keys).replace("Did you mean", "Is it");
      throw new InputError(`the header has no column ${listed(missing, "or")}.${hint} ${FORM}`);
    }
  }

  read(cells: readonly string[]): Pick<PublishedResult, "name" | "episodes"> & Record<Share, Written | null> {
    if (cells.slice(this.keys.length).some(Boolean)) {
      throw new InputError(
        `the row has ${cells.length} cells, and the header ${this.keys.length}. Put quotes around a cell that holds a comma.`,
      );
    }
    const cell = (name: ColumnName): string => cells[this.placeOf(name)] ?? "";
    if (cell("model") === "") throw new InputError("the row names no model. Name it, or remove the row.");
    const success = this.shareOf("success", cells);
    if (!success) throw new InputError(`${quote(cell("model"))} has no success. Give it, or remove the row.`);
    return {
      name: printable(cell("mode") ? `${cell("model")} (${cell("mode")})` : cell("model")),
      episodes: countIn("n", cell("n")),
      success,
      exploration: this.shareOf("exploration", cells),
      exploitation: this.shareOf("exploitation", cells),
    };
  }

  private placeOf(name: ColumnName): number {
    const key = [name, ...COLUMNS[name]].find((one) => this.keys.includes(one));
    if (key === undefined) return -1;
    if (this.keys.indexOf(key) !== this.keys.lastIndexOf(key))
      throw new InputError(`the header has the column ${key} twice. Keep one.`);
    return this.keys.indexOf(key);
  }

  /** A rate may be given as its errors and its eligible steps. */
  private countsOf(name: Share): number[] | undefined {
    const places = [`${name}_errors`, `${name}_eligible_steps`].map((key) => this.keys.indexOf(key));
    return places.includes(-1) ? undefined : places;
  }

  private shareOf(name: Share, cells: readonly string[]): Written | null {
    const place = this.placeOf(name);
    if (place < 0) {
      const [errors, steps] = this.countsOf(name)!.map((at) => countIn(this.keys[at]!, cells[at] ?? ""));
      if (errors == null || !steps) return null;
      if (errors > steps) throw new InputError(`${name} has more errors than eligible steps. Check the row.`);
      return { value: (100 * errors) / steps, isPercent: true };
    }
    const text = cells[place];
    if (text === undefined)
      throw new InputError(`the row ends before its ${name}. Write N/A if it has none.`);
    if (NO_VALUE.test(text)) return null;
    // No share reaches a thousand, so a comma can only be a decimal one.
    const digits = text.replace(/\s*%$/, "").replace(",", ".");
    if (!/^\+?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(digits) || Number(digits) > 100)
      throw new InputError(`${name} cannot be ${quote(text)}. Write a share, such as 0.25 or 25%.`);
    return { value: Number(digits), isPercent: text.endsWith("%") || this.headings[place]!.includes("%") };
  }
}

/** A whole number, whose thousands may be parted in any country's way. */
function countIn(name: string, text: string): number | null {
  if (NO_VALUE.test(text)) return null;
  const digits = /^\d{1,3}([,.'’\s]\d{3})+$/.test(text)
    ? text.replace(/\D/g, "")
    : text.replace(/[.,]0+$/, "");
  if (!/^\d+$/.test(digits)) throw new InputError(`${name} cannot be ${quote(text)}. Write a whole number.`);
  return Number(digits);
}
