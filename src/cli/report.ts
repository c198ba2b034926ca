import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { printable } from "../common/text.js";

import { defaultLogDir } from "../log/location.js";
import { reportHtml } from "../ui/report/report.js";
import {
  addTrajectoryFlags,
  adviceOnNoEpisodes,
  protectInputs,
  requireInputs,
  scoreSources,
  sourcesOf,
  type TrajectoryFlags,
} from "./inputs.js";
import { addExamples, print, reportProblems, writeOut } from "./terminal.js";

interface ReportFlags extends TrajectoryFlags {
  out: string;
  title: string;
}

export function define(command: Command): void {
  command
    .description("Write one offline page with the leaderboard, the charts and a replay of every episode.")
    .argument(
      "[paths...]",
      "log files or folders (default: the log folder); with --maps, trajectory files; PATH:key=value,key=value picks groups",
    )
    .option("--out <file>", "the page to write, or - for stdout", "report.html")
    .option("--title <text>", "its heading", "forage report");
  addTrajectoryFlags(command).action(report);
  addExamples(command, "forage report runs/first --out first.html");
}

async function report(given: string[], flags: ReportFlags): Promise<void> {
  const isDefault = given.length === 0 && flags.maps === undefined;
  const { paths, pick } = await sourcesOf(isDefault ? [defaultLogDir()] : given);
  if (!isDefault) requireInputs(paths);
  protectInputs("--out", flags.out, [...paths, flags.maps]);
  const evaluation = await scoreSources({ paths: paths.filter(existsSync), pick }, flags);
  reportProblems(evaluation);
  if (evaluation.episodes.length === 0) {
    throw new InputError(
      `There are no episodes in ${paths.join(", ")}, so no report was written. ` +
        adviceOnNoEpisodes("report", isDefault),
    );
  }
  if (await writeOut(flags.out, [reportHtml(evaluation, flags.title)]))
    await print([`${printable(resolve(flags.out))}\n`]);
}
