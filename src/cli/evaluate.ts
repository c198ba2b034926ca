import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { choose } from "../common/flag-values.js";
import { DEMANDS } from "../evaluate/demands.js";
import { FORMATS, formatResults, type OutputOptions } from "../evaluate/format/output.js";
import { defaultLogDir } from "../log/location.js";
import { addTrajectoryFlags, PATHS_HELP, scoreGiven, sourcesOf, type TrajectoryFlags } from "./inputs.js";
import { addExamples, print, warn } from "./terminal.js";

interface EvaluateFlags extends TrajectoryFlags {
  format: string;
  steps?: boolean;
  by?: string;
  watch?: boolean;
}

export function define(command: Command): void {
  command
    .description("Score logs, or trajectories that were recorded elsewhere.")
    .argument("[paths...]", PATHS_HELP)
    .option("--format <name>", "table, json, jsonl or csv", "table")
    .option("--steps", "add a verdict for each step; a table lists each error and its reason")
    .option("--by <demand>", "split each group by exploration, exploitation or tasks; takes a comma list")
    .option("--watch", "follow growing logs, and show the scores as they change");
  addTrajectoryFlags(command).action(evaluate);
  addExamples(
    command,
    "forage evaluate logs --by tasks",
    "forage evaluate logs --format csv",
    "forage evaluate moves.jsonl --maps standard --steps --format jsonl",
  );
}

async function evaluate(given: string[], flags: EvaluateFlags): Promise<void> {
  const output: OutputOptions = { format: choose("--format", flags.format, FORMATS), steps: flags.steps };
  output.by = flags.by?.split(",").map((demand) => choose("--by", demand, DEMANDS));
  if (output.by && (output.format === "jsonl" || output.format === "csv")) {
    warn(`--by splits groups, and --format ${output.format} has none. Each row has its "profile".`);
  }
  if (flags.maps !== undefined && flags.watch)
    throw new InputError("--watch follows logs. Leave it out with --maps.");
  if (flags.watch)
    return (await import("./watch.js")).watch(
      await sourcesOf(given.length > 0 ? given : [defaultLogDir()]),
      output,
    );

  const episodes = await scoreGiven("evaluate", given, flags);
  if (episodes.length > 0 || output.format === "json") await print(await formatResults(episodes, output));
}
