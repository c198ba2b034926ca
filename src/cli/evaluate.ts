import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { choose } from "../common/flag-values.js";
import { DEMANDS } from "../evaluate/demands.js";
import {
  FLAT_FORMATS,
  FORMATS,
  formatResults,
  type OutputOptions,
  ROW_KINDS,
} from "../evaluate/format/output.js";
import { defaultLogDir } from "../log/location.js";
import {
  addTrajectoryFlags,
  addWords,
  PATHS_HELP,
  scoreGiven,
  sourcesOf,
  TRANSCRIPTS_HELP,
  type TrajectoryFlags,
  type WordFlags,
} from "./inputs.js";
import { addExamples, print, warn } from "./terminal.js";

interface EvaluateFlags extends TrajectoryFlags, WordFlags {
  format?: string;
  rows?: string;
  columns?: string;
  steps?: boolean;
  by?: string;
  watch?: boolean;
}

export function define(command: Command): void {
  command
    .description("Score logs, or trajectories that were recorded elsewhere.")
    .argument("[paths...]", PATHS_HELP)
    .option(
      "--format <name>",
      "table (default), json, jsonl or csv; with --rows: csv (default), jsonl, markdown or latex",
    )
    .option("--rows <kind>", "a flat table with a row for each of the groups, episodes or steps")
    .option("--columns <names>", "with --rows: a comma list of the columns to print, or all")
    .option("--steps", "add a verdict for each step; a table lists each error and its reason")
    .option("--transcripts", `${TRANSCRIPTS_HELP}; implies --steps`)
    .option("--by <demand>", "split each group by exploration, exploitation or tasks; takes a comma list")
    .option("--watch", "follow growing logs, and show the scores as they change");
  addTrajectoryFlags(command).action(evaluate);
  addExamples(
    command,
    "forage evaluate logs --by tasks",
    "forage evaluate logs --rows groups --format latex",
    "forage evaluate moves.jsonl --maps standard --steps --format jsonl",
  );
}

async function evaluate(given: string[], flags: EvaluateFlags): Promise<void> {
  const output = outputOf(flags);
  if (flags.maps !== undefined && flags.watch)
    throw new InputError("--watch follows logs. Leave it out with --maps.");
  if (flags.watch)
    return (await import("./watch.js")).watch(
      await sourcesOf(given.length > 0 ? given : [defaultLogDir()]),
      output,
      flags,
    );

  const episodes = await addWords(await scoreGiven("evaluate", given, flags), flags);
  if (episodes.length > 0 || output.format === "json") await print(await formatResults(episodes, output));
}

function outputOf({ watch, ...flags }: EvaluateFlags): OutputOptions {
  const steps = flags.steps ?? flags.transcripts;
  const given = flags.format ?? (flags.rows === undefined ? "table" : "csv");
  const format = choose(
    "--format",
    given,
    flags.rows === undefined ? [...FORMATS, "markdown", "latex"] : FLAT_FORMATS,
  );
  const implied = format === "markdown" || format === "latex" ? (steps ? "steps" : "groups") : undefined;
  const rows = flags.rows === undefined ? implied : choose("--rows", flags.rows, ROW_KINDS);
  const columns = flags.columns?.split(",").map((column) => column.trim());
  const by = flags.by?.split(",").map((demand) => choose("--by", demand, DEMANDS));
  if (columns && !rows)
    throw new InputError("--columns picks from a flat table. Add --rows groups, episodes or steps.");
  if (rows && watch)
    throw new InputError(
      "--watch cannot follow a flat table. Use --format table, json, jsonl or csv, with no --rows.",
    );
  if (steps && rows && rows !== "steps")
    warn(`${flags.steps ? "--steps" : "--transcripts"} adds nothing to --rows ${rows}. Use --rows steps.`);
  if (by && (rows ? rows !== "groups" : format === "jsonl" || format === "csv")) {
    warn(
      `--by splits groups, and ${rows ? `--rows ${rows}` : `--format ${format}`} has none. Each row has its "profile". Use --rows groups.`,
    );
  }
  return { format, rows, columns, by, steps };
}
