import { existsSync } from "node:fs";
import { extname, resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { printable, quote } from "../common/text.js";
import { defaultLogDir } from "../log/location.js";
import { readReference } from "../ui/report/reference.js";
import { reportHtml } from "../ui/report/report.js";
import { summarize } from "../ui/report/summary.js";
import {
  addTrajectoryFlags,
  addWords,
  adviceOnNoEpisodes,
  PATHS_HELP,
  scoreSources,
  sourcesOf,
  TRANSCRIPTS_HELP,
  type TrajectoryFlags,
  type WordFlags,
} from "./inputs.js";
import { protectInputs, requireInputs } from "./output-guards.js";
import { addExamples, print, reportProblems, warn, writeOut } from "./terminal.js";

interface ReportFlags extends TrajectoryFlags, WordFlags {
  out: string;
  title: string;
  reference?: string;
}

const OTHER_FORMATS = /^\.(pdf|svg|png|jpe?g|gif|webp|eps|tex|md|csv|tsv|jsonl?|docx?|xlsx?|pptx?|zip|gz)$/i;

export function define(command: Command): void {
  command
    .description(
      "Write one offline page with the leaderboard, charts, a diagnosis and a replay of every episode.",
    )
    .argument("[paths...]", PATHS_HELP)
    .option("--out <file>", "the page to write, or - for stdout", "report.html")
    .option("--title <text>", "its heading", "forage report")
    .option("--transcripts", TRANSCRIPTS_HELP)
    .option(
      "--reference <file>",
      "a CSV of published results to show beside yours: model, success, exploration, exploitation",
    );
  addTrajectoryFlags(command).action(report);
  addExamples(command, "forage report runs/first --out first.html");
}

async function report(given: string[], flags: ReportFlags): Promise<void> {
  const isDefault = given.length === 0 && flags.maps === undefined;
  const { paths, pick } = await sourcesOf(isDefault ? [defaultLogDir()] : given);
  if (!isDefault) requireInputs(paths);
  protectInputs("--out", flags.out, [...paths, flags.maps, flags.reference]);
  checkEnding(flags.out);
  const published = flags.reference === undefined ? undefined : readReference(flags.reference);
  const evaluation = await scoreSources({ paths: paths.filter(existsSync), pick }, flags);
  reportProblems(evaluation);
  if (evaluation.episodes.length === 0) {
    throw new InputError(
      `There are no episodes in ${paths.join(", ")}, so no report was written. ` +
        adviceOnNoEpisodes("report", isDefault),
    );
  }
  const summarized = await summarize(evaluation, flags.title, published);
  for (const warning of summarized.summary.reference?.warnings ?? []) warn(warning);
  if (await writeOut(flags.out, [reportHtml(await addWords(evaluation.episodes, flags), summarized)]))
    await print([`${printable(resolve(flags.out))}\n`]);
}

/** A page under another format's name opens in no program. A name that promises nothing may be a script's own. */
function checkEnding(out: string): void {
  const ending = extname(out);
  if (OTHER_FORMATS.test(ending)) {
    throw new InputError(
      `--out cannot be ${quote(out)}: a report is an HTML page, so end it in .html. ` +
        'For a figure, press "Save SVG" in the page; for a PDF, print it; for a table, use "forage evaluate --format".',
    );
  }
  if (!/^(\.html?)?$/i.test(ending))
    warn(`${out} is an HTML page, and a browser may need its name to end in .html.`);
}
