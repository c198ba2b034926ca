import type { Command } from "commander";
import { choose } from "../common/flag-values.js";
import { diagnoseGroups } from "../evaluate/diagnose/groups.js";
import { diagnosisMarkdown, diagnosisTable } from "../evaluate/format/diagnosis-table.js";
import { jsonDocument } from "../evaluate/format/output.js";
import { createAdviser } from "../run/next-arm.js";
import { addTrajectoryFlags, PATHS_HELP, scoreGiven, type TrajectoryFlags } from "./inputs.js";
import { addExamples, print } from "./terminal.js";

const FORMATS = ["table", "json", "markdown"] as const;

export function define(command: Command): void {
  command
    .description("Say where an agent's steps went, what its errors look like, and what to try next.")
    .argument("[paths...]", PATHS_HELP)
    .option("--format <name>", "table, json or markdown", "table");
  addTrajectoryFlags(command).action(diagnose);
  addExamples(
    command,
    "forage diagnose runs/first",
    "forage diagnose moves.jsonl --maps standard --format json",
  );
}

async function diagnose(given: string[], flags: TrajectoryFlags & { format: string }): Promise<void> {
  const format = choose("--format", flags.format, FORMATS);
  const { groups, episodes } = await diagnoseGroups(
    await scoreGiven("diagnose", given, flags),
    createAdviser(),
  );
  if (format === "json") await print(jsonDocument(episodes, { groups }));
  else if (groups.length > 0)
    await print([(format === "table" ? diagnosisTable : diagnosisMarkdown)(groups)]);
}
