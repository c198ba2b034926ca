import { printable } from "../../common/text.js";
import { USAGE_FIELDS } from "../../log/records.js";
import type { Verdict } from "../../metric/verdict.js";
import type { Demand } from "../demands.js";
import type { Row, ScoredEpisode } from "../row.js";

export const FORMATS = ["table", "json", "jsonl", "csv"] as const;

export interface OutputOptions {
  format: (typeof FORMATS)[number];
  /** Whether to add a verdict for each step. */
  steps?: boolean;
  /** The demands by which to split each group. */
  by?: readonly Demand[];
  /** Whether this follows earlier output, so that a CSV needs no header. */
  continued?: boolean;
  /** Whether the logs are still growing. It changes a table's words, and no figure. */
  isLive?: boolean;
}

/** The results in pieces, so that none need be held whole. Each format loads only what it needs. */
export async function formatResults(
  episodes: readonly ScoredEpisode[],
  options: OutputOptions,
): Promise<Iterable<string>> {
  const rows = rowsOf(episodes, options.steps ?? false);
  if (options.format === "jsonl") return jsonLines(rows);
  if (options.format === "csv")
    return csvLines(rows, !options.continued, (await import("csv-stringify/sync")).stringify);
  const [{ groupEpisodes, splitGroups }, { fitsOf }] = await Promise.all([
    import("../groups.js"),
    import("../stats/fits.js"),
  ]);
  const groups = groupEpisodes(episodes);
  const fits = fitsOf(groups);
  const split = options.by?.length ? splitGroups(groups, episodes, options.by) : undefined;
  if (options.format === "json") return jsonDocument(rows, { groups: split?.flat() ?? groups, fits });
  const table = (await import("./table.js")).formatTable(groups, { fits, split, isLive: options.isLive });
  return options.steps ? (await import("./error-list.js")).listErrorsAbove(table, episodes) : [table];
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;

/** These formats are often read in a terminal too. In JSON the escapes change no value. */
function inert(text: string): string {
  return text.replace(CONTROLS, printable);
}

type PrintedRow = Row & { verdicts?: Verdict[] };

function* rowsOf(episodes: readonly ScoredEpisode[], steps: boolean): Generator<PrintedRow> {
  for (const { row, play } of episodes) yield steps ? { ...row, verdicts: play().verdicts() } : row;
}

export function* jsonLines(rows: Iterable<object>): Generator<string> {
  for (const row of rows) yield inert(`${JSON.stringify(row)}\n`);
}

export function* jsonDocument(rows: Iterable<object>, rest: object): Generator<string> {
  let separator = "";
  yield '{"episodes":[';
  for (const row of rows) {
    yield separator + inert(JSON.stringify(row));
    separator = ",";
  }
  yield `],${inert(JSON.stringify(rest).slice(1))}\n`;
}

const OPTIONAL_COLUMNS = [
  ...USAGE_FIELDS,
  "failure",
  "tainted",
  "fault",
  "attempt",
  "seen_before",
  "file_names",
];

function* csvLines(
  rows: Iterable<PrintedRow>,
  withHeader: boolean,
  stringify: typeof import("csv-stringify/sync").stringify,
): Generator<string> {
  let columns: string[] | undefined;
  for (const row of rows) {
    const header = withHeader && columns === undefined;
    columns ??= [...Object.keys(row).filter((key) => !OPTIONAL_COLUMNS.includes(key)), ...OPTIONAL_COLUMNS];
    yield inert(stringify([row], { header, columns, escape_formulas: true, cast: { boolean: String } }));
  }
}
