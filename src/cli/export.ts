import { resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { choose } from "../common/flag-values.js";
import { STDOUT } from "../common/paths.js";
import { counted } from "../common/text.js";
import { submissionOf } from "../evaluate/export/submission.js";
import { suiteOf, trajectoriesOf } from "../evaluate/export/trajectories.js";
import { jsonLines } from "../evaluate/format/output.js";
import type { ScoredEpisode } from "../evaluate/row.js";
import { parseSource, pickEpisodes, pickGroup } from "../evaluate/selectors.js";
import { FRESH } from "../suite/read-suite.js";
import { addTrajectoryFlags, scoreInputs, type TrajectoryFlags } from "./inputs.js";
import { protectInputs, requireInputs, takeOnePath } from "./output-guards.js";
import { addExamples, reportProblems, say, warn, writeOut } from "./terminal.js";

const TARGETS = ["trajectories", "explo2"] as const;

interface ExportFlags extends TrajectoryFlags {
  to: string;
  out?: string;
  mapsOut?: string;
}

export function define(command: Command): void {
  command
    .description("Write the bare moves, or a submission to the benchmark's leaderboard.")
    .argument("<path>", "a log or a folder of them; PATH:key=value,key=value picks groups")
    .requiredOption("--to <format>", "trajectories, or explo2 for the leaderboard")
    .option("--out <file>", "the file to write (default: stdout)")
    .option("--maps-out <file>", "with trajectories: also write the maps that were played, as a suite");
  addTrajectoryFlags(takeOnePath(command)).action(exportEpisodes);
  addExamples(
    command,
    "forage export runs/first --to trajectories --out moves.jsonl",
    "forage export runs/board:agent=mine --to explo2 --out submission.json",
  );
}

async function exportEpisodes(given: string, flags: ExportFlags): Promise<void> {
  const target = choose("--to", flags.to, TARGETS);
  const source = parseSource(given);
  requireInputs([source.path]);
  checkOutputs(flags, [source.path, flags.maps]);
  if (target === "explo2" && flags.mapsOut !== undefined) {
    throw new InputError("--maps-out goes with --to trajectories. A submission names its maps.");
  }
  const evaluation = await scoreInputs([source.path], flags);
  reportProblems(evaluation);
  if (target === "trajectories") return writeTrajectories(pickEpisodes(source, evaluation.episodes), flags);

  if (evaluation.errors.length > 0) {
    throw new InputError(
      "A submission must hold every result, and some could not be read. Nothing was written.",
    );
  }
  // One submission may hold several budgets.
  const { submission, fileName, warnings } = submissionOf(
    pickGroup(source, evaluation.episodes, "budget_factor"),
  );
  await writeOut(flags.out, [`${JSON.stringify(submission, null, 2)}\n`]);
  for (const warning of warnings) warn(warning);
  say(
    `Submit it as submissions/${fileName}. First read "run.agent": only you know its source, ` +
      "its revision, and the maps that it was trained or developed on.",
  );
}

async function writeTrajectories(episodes: ScoredEpisode[], { out, mapsOut }: ExportFlags): Promise<void> {
  const suite = mapsOut === undefined ? undefined : suiteOf(episodes);
  if (suite) await writeOut(mapsOut, jsonLines(suite.values()));
  if (await writeOut(out, jsonLines(trajectoriesOf(episodes, suite))))
    say(`Wrote the moves of ${counted(episodes.length, "episode")} to ${out}.`);
  const suites = new Set(episodes.map(({ row }) => row.condition.suite));
  if (!suite && (suites.size > 1 || suites.has(FRESH))) {
    warn("No one suite holds these maps. To score the moves again, add --maps-out FILE.");
  }
}

function checkOutputs({ out = STDOUT, mapsOut }: ExportFlags, inputs: (string | undefined)[]): void {
  protectInputs("--out", out, inputs);
  if (mapsOut === undefined) return;
  protectInputs("--maps-out", mapsOut, inputs);
  if (resolve(out) === resolve(mapsOut)) {
    throw new InputError("--out and --maps-out name the same file. Give each its own.");
  }
}
