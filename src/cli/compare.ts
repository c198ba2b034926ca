import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { choose, collect } from "../common/flag-values.js";
import { counted } from "../common/text.js";
import { type Measures, measuresOf } from "../evaluate/diagnose/measures.js";
import { comparisonMarkdown, comparisonTable } from "../evaluate/format/compare-table.js";
import { describeExcuses, describeRegression } from "../evaluate/format/compare-text.js";
import { jsonLines } from "../evaluate/format/output.js";
import type { Evaluation, Row } from "../evaluate/row.js";
import { parseSource, pickGroup } from "../evaluate/selectors.js";
import {
  compareGroups,
  compareSteps,
  parseDetect,
  parseMargins,
  regressionsOf,
} from "../evaluate/stats/compare.js";
import { addTrajectoryFlags, scoreInputs, type TrajectoryFlags } from "./inputs.js";
import { addExamples, print, reportProblems, say, warn } from "./terminal.js";

const FORMATS = ["table", "json", "markdown"] as const;
const REGRESSION_EXIT = 3;

interface CompareFlags extends TrajectoryFlags {
  format: string;
  failOn?: string[];
  detect?: string[];
}

export function define(command: Command): void {
  command
    .description("Show how B differs from A, on the maps that both played.")
    .argument(
      "<a>",
      "logs of one agent under one condition, or one group of a run as PATH:key=value,key=value",
    )
    .argument("<b>", "a path of the same form, for the side that is judged")
    .option("--format <name>", "table, json or markdown", "table")
    .option(
      "--fail-on <figure:margin>",
      "exit with 3 if B is surely worse by more than the margin, from 0 to 1, on success, budget_used, " +
        "exploration_error_rate or exploitation_error_rate; takes a comma list, and may be repeated",
      collect,
    )
    .option(
      "--detect <figure:margin>",
      "say how many maps would show a difference of this size four times in five; the same figures and lists",
      collect,
    );
  addTrajectoryFlags(command).action(compare);
  addExamples(
    command,
    "forage compare runs/last-week runs/tonight --fail-on success:0.05",
    "forage compare runs/pilot:agent=old runs/pilot:agent=new --detect success:0.1",
    "forage compare runs/prompts:strategy=base runs/prompts:strategy=exploration",
  );
}

async function compare(givenA: string, givenB: string, flags: CompareFlags): Promise<void> {
  const format = choose("--format", flags.format, FORMATS);
  const margins = parseMargins(flags.failOn ?? []);
  const detect = parseDetect(flags.detect ?? []);
  const read = new Map<string, Evaluation>();
  const groupOf = async (given: string): Promise<(Row & Measures)[]> => {
    const source = parseSource(given);
    if (!read.has(source.path)) {
      read.set(source.path, await scoreInputs([source.path], flags));
      reportProblems(read.get(source.path)!);
    }
    return pickGroup(source, read.get(source.path)!.episodes).map(({ row, play }) =>
      Object.assign(measuresOf(play(), row), row),
    );
  };
  const [a, b] = [await groupOf(givenA), await groupOf(givenB)];
  const figures = compareGroups(a, b, detect);
  if (!figures) {
    const cutShort = [a, b].findIndex((rows) => rows.every((row) => row.fault !== undefined));
    if (cutShort >= 0) {
      throw new InputError(
        `Every episode of ${"AB"[cutShort]} was cut short by a fault or a stop. Run its command again first.`,
      );
    }
    throw new InputError(
      `A and B have no map in common, so nothing can be paired: A has ${played(a)}, and B has ${played(b)}. ` +
        "Maps pair by content. Play both on the same suite, and with the same --seed if it is fresh.",
    );
  }

  const comparison = { ...figures, ...compareSteps(a, b) };
  const regressions = regressionsOf(comparison, margins);
  for (const { figure } of margins) {
    if (comparison[figure].interval === null) warn(`--fail-on cannot judge ${figure}: it is N/A for A or B.`);
  }
  if (margins.length > 0) for (const excuse of describeExcuses(comparison)) warn(excuse);
  if (format === "json") await print(jsonLines([{ ...comparison, regressions }]));
  else await print([(format === "table" ? comparisonTable : comparisonMarkdown)(comparison, regressions)]);
  // Those two formats usually go to a file, and the log of a failed job should say why it failed.
  if (format !== "table") for (const regression of regressions) say(describeRegression(regression));
  if (regressions.length > 0) process.exitCode ||= REGRESSION_EXIT;
}

function played(rows: readonly Row[]): string {
  const count = rows.filter((row) => row.fault === undefined).length;
  return `${counted(count, "scored episode")} on ${rows[0]!.suite}`;
}
