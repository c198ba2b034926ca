import { inert } from "../../common/text.js";
import type { Verdict } from "../../metric/verdict.js";
import { remarkAt, type Said, SILENCE } from "../../transcript/said.js";
import type { Demand } from "../demands.js";
import type { Group } from "../groups.js";
import type { Row, ScoredEpisode } from "../row.js";

export const FORMATS = ["table", "json", "jsonl", "csv"] as const;

export const FLAT_FORMATS = ["csv", "jsonl", "markdown", "latex"] as const;
export const ROW_KINDS = ["groups", "episodes", "steps"] as const;

export interface OutputOptions {
  format: (typeof FORMATS | typeof FLAT_FORMATS)[number];
  /** Makes it a flat table, with a row for each of these. */
  rows?: (typeof ROW_KINDS)[number];
  /** Of a flat table. */
  columns?: readonly string[];
  /** Whether to add a verdict for each step. */
  steps?: boolean;
  /** The demands by which to split each group. */
  by?: readonly Demand[];
  /** Whether this follows earlier output, so that a CSV needs no header. */
  continued?: boolean;
  /** Whether the logs are still growing. It changes a table's words, and no figure. */
  isLive?: boolean;
  /** In place of `groupEpisodes`. */
  groupsOf?(episodes: readonly ScoredEpisode[]): Group[];
}

/** The results in pieces, so that none need be held whole. Each format loads only what it needs. */
export async function formatResults(
  episodes: readonly ScoredEpisode[],
  options: OutputOptions,
): Promise<Iterable<string>> {
  if (options.rows) return flatLines(episodes, options);
  const rows = rowsOf(episodes, options.steps ?? false);
  if (options.format === "jsonl") return jsonLines(rows);
  if (options.format === "csv") return csvLines(rows, !options.continued, (await import("./csv.js")).csvOf);
  const [{ groupEpisodes, splitGroups }, { fitsOf }] = await Promise.all([
    import("../groups.js"),
    import("../stats/fits.js"),
  ]);
  const groups = (options.groupsOf ?? groupEpisodes)(episodes);
  const fits = fitsOf(groups);
  const split = options.by?.length ? splitGroups(groups, episodes, options.by) : undefined;
  if (options.format === "json") return jsonDocument(rows, { groups: split?.flat() ?? groups, fits });
  const table = (await import("./table.js")).formatTable(groups, { fits, split, isLive: options.isLive });
  return options.steps ? (await import("./error-list.js")).listErrorsAbove(table, episodes) : [table];
}

const VERDICT_COLUMNS =
  "step action state error rule reason acceptable way_out targets progress gain stale".split(" ");
const SAID_COLUMNS = ["said.text", "said.reasoning"];

async function flatLines(
  episodes: readonly ScoredEpisode[],
  { rows, format, columns, by }: OutputOptions,
): Promise<Iterable<string>> {
  const [{ groupTable, episodeTable, stepTable }, { writeTable }, { groupEpisodes, splitGroups }] =
    await Promise.all([import("./flat-table.js"), import("./flat-formats.js"), import("../groups.js")]);
  const tables = {
    groups() {
      const groups = groupEpisodes(episodes);
      return groupTable(by?.length ? splitGroups(groups, episodes, by).flat() : groups);
    },
    episodes: () => episodeTable(episodes.map(({ row }) => row)),
    steps: () =>
      stepTable(episodes, headOf, verdictsOf, [
        ...VERDICT_COLUMNS,
        ...(episodes[0]?.remarks ? SAID_COLUMNS : []),
      ]),
  };
  return inertPieces(writeTable(tables[rows!](), format, columns));
}

/** What each step's row repeats of its episode. With `fault`, steps that count in no figure can be left out. */
function headOf({
  row: { id, map_id, replicate, agent, suite, condition, file_names, fault },
}: ScoredEpisode): object {
  return { id, map_id, replicate, agent, suite, condition, file_names, fault };
}

function* inertPieces(pieces: Iterable<string>): Generator<string> {
  for (const piece of pieces) yield inert(piece);
}

type PrintedRow = Row & { verdicts?: Verdict[] };

function* rowsOf(episodes: readonly ScoredEpisode[], steps: boolean): Generator<PrintedRow> {
  for (const episode of episodes)
    yield steps ? { ...episode.row, verdicts: verdictsOf(episode) } : episode.row;
}

function verdictsOf(episode: ScoredEpisode): (Verdict & { said?: Said })[] {
  const [verdicts, remarks] = [episode.play().verdicts(), episode.remarks?.()];
  if (!remarks) return verdicts;
  return verdicts.map((verdict) => {
    const { text, reasoning } = remarkAt(remarks, verdict.step) ?? SILENCE;
    return { ...verdict, said: { text, reasoning } };
  });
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

// A new one goes last, so that no column moves.
const OPTIONAL_COLUMNS = [
  "input_tokens",
  "cached_tokens",
  "output_tokens",
  "wall_seconds",
  "failure",
  "tainted",
  "fault",
  "attempt",
  "seen_before",
  "file_names",
  "models",
  "agent_version",
  "generator_version",
  "marks",
  "cache_write_tokens",
  "cost_usd",
  "cost_source",
];

function* csvLines(
  rows: Iterable<PrintedRow>,
  withHeader: boolean,
  csvOf: typeof import("./csv.js").csvOf,
): Generator<string> {
  let columns: string[] | undefined;
  for (const row of rows) {
    const header = withHeader && columns === undefined;
    columns ??= [...Object.keys(row).filter((key) => !OPTIONAL_COLUMNS.includes(key)), ...OPTIONAL_COLUMNS];
    yield csvOf([row], { header, columns });
  }
}
