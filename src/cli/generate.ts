import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { choose, wholeNumber } from "../common/flag-values.js";
import { counted, listed } from "../common/text.js";
import { DEFAULT_SEED, generateSuite, type SuitePlan } from "../suite/generate/generate-map.js";
import {
  DEFAULT_LEVEL,
  EXPLOITATION_LEVELS,
  EXPLORATION_LEVELS,
  TASK_LEVELS,
} from "../suite/generate/levels.js";
import type { ForageMap } from "../worlds/map.js";
import { excludeOption, generatorOf } from "./exclude-flag.js";
import { protectInputs } from "./output-guards.js";
import { addExamples, say, writeOut } from "./terminal.js";

const MAX_MAPS = 1_000_000;

interface GenerateFlags {
  exploration?: string[];
  exploitation?: string[];
  tasks?: string[];
  count: string;
  seed: string;
  exclude?: string[];
  out?: string;
}

export function define(command: Command): void {
  const addLevels = (flag: string, meaning: string, levels: readonly string[]): Command =>
    command.option(
      `${flag} <levels>`,
      `${meaning}: ${listed(levels, "or")} (default: ${DEFAULT_LEVEL})`,
      (list, earlier: string[] = []) => [...earlier, ...list.split(",")],
    );
  addLevels("--exploration", "how much ground there is to search", EXPLORATION_LEVELS);
  addLevels("--exploitation", "how far tasks lie from their prerequisites", EXPLOITATION_LEVELS);
  addLevels("--tasks", "the size of the task graph", TASK_LEVELS)
    .description("Write a suite of new maps. Levels take comma lists, and each combination is a profile.")
    .option("--count <n>", "maps for each profile", "1")
    .option("--seed <seed>", "any number or text; the same seed gives the same maps", DEFAULT_SEED)
    .addOption(excludeOption("draw no map that equals one of this suite's"))
    .option("--out <file>", "write here and not to stdout; a name ending in .gz is gzipped")
    .action(generate);
  addExamples(
    command,
    "forage generate --exploration high --tasks hard --count 20 --seed 7 --out mine.jsonl",
    "forage generate --exploitation low,medium,high --count 50 --out going-back.jsonl",
    "forage generate --exploration lower --tasks easier --count 500 --exclude standard --out train.jsonl",
  );
}

async function generate({ out, exclude = [], ...flags }: GenerateFlags): Promise<void> {
  const plan: SuitePlan = {
    exploration: chooseLevels("--exploration", flags.exploration, EXPLORATION_LEVELS),
    exploitation: chooseLevels("--exploitation", flags.exploitation, EXPLOITATION_LEVELS),
    tasks: chooseLevels("--tasks", flags.tasks, TASK_LEVELS),
    count: wholeNumber("--count", flags.count, 1, MAX_MAPS),
    seed: flags.seed,
  };
  const profiles = plan.exploration.length * plan.exploitation.length * plan.tasks.length;
  const total = profiles * plan.count;
  if (total > MAX_MAPS) {
    throw new InputError(
      `--count ${plan.count} for ${profiles} profiles makes ${total} maps, and the limit is ${MAX_MAPS}. ` +
        "Ask for fewer, or write several files with different seeds.",
    );
  }
  const maps = generateSuite(plan, generatorOf(exclude));
  if (out !== undefined) protectInputs("--out", out, exclude);
  if (await writeOut(out, linesOf(maps)))
    say(`Wrote ${counted(total, "map")} of ${counted(profiles, "profile")} to ${out}.`);
}

/** A level that is named twice counts once: its maps would have the same ids. */
function chooseLevels<Level extends string>(
  flag: string,
  given: string[] | undefined,
  levels: readonly Level[],
): Level[] {
  return [...new Set((given ?? [DEFAULT_LEVEL]).map((word) => choose(flag, word, levels)))];
}

function* linesOf(maps: Iterable<ForageMap>): Generator<string> {
  for (const map of maps) yield `${JSON.stringify(map)}\n`;
}
