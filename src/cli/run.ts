import { constants } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { choose } from "../common/choice.js";
import { InputError, JobError } from "../common/errors.js";
import { wholeNumber } from "../common/number.js";
import { counted, printable } from "../common/text.js";
import { evaluateLogs } from "../evaluate/from-logs.js";
import { FORMATS, formatResults, type OutputOptions } from "../evaluate/output.js";
import { type Arm, type Design, resolveArms } from "../run/arms.js";
import { claimFolder, RunFolder } from "../run/folder.js";
import { writeManifest } from "../run/manifest.js";
import { DEFAULT_FRESH_MAPS, planArms, type Slot, slotsOf } from "../run/plan.js";
import { type PlayOptions, playPending } from "../run/play-pending.js";
import { attemptsAt, findPending, type Pending } from "../run/survey.js";
import { addDesignFlags } from "./run-design.js";
import { showProgress } from "./run-progress.js";
import { addExamples, print, reportProblems, say } from "./terminal.js";

const MAX_JOBS = 1024;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

interface RunFlags {
  out?: string;
  repeats: string;
  jobs?: string;
  seed?: string;
  format: string;
  tokenBudget?: string;
  dryRun?: boolean;
}

type Limits = Pick<PlayOptions, "jobs" | "tokenBudget" | "remote">;

export function define(command: Command): void {
  command
    .description(
      "Play a suite with one or more agents, and print their table. The same command again resumes.",
    )
    .requiredOption(
      "--agent <agent>",
      "baseline:NAME, model:PROVIDER/ID, assistant:NAME[/MODEL] or command:PROGRAM, " +
        "with an optional LABEL= in front; may be repeated",
      (agent, earlier: string[] = []) => [...earlier, agent],
    )
    .option("--out <folder>", "where the run is kept (default: runs/SUITE)")
    .option("--repeats <n>", "play each map this many times", "1")
    .option("--jobs <n>", "episodes at once (default: a baseline on each core, and 1 of any other agent)")
    .option("--format <name>", "table, json, jsonl or csv", "table")
    .option("--token-budget <n>", "stop once the folder's runs have spent this many tokens, in and out")
    .option("--dry-run", "list what would be played, with a rough token count, and stop");
  const designOf = addDesignFlags(command);
  command.action((flags) => run(designOf(flags), flags));
  command.addHelpText("after", `\nWithout --limit, --suite fresh plays ${DEFAULT_FRESH_MAPS} maps.`);
  addExamples(
    command,
    "forage run --agent baseline:frontier_revisit --agent baseline:random_walk --out runs/first",
    "forage run --agent model:openai/gpt-4.1 --suite standard --limit 25 --strategy base,exploration --dry-run",
  );
}

async function run(design: Design, flags: RunFlags): Promise<void> {
  const output: OutputOptions = { format: choose("--format", flags.format, FORMATS) };
  const repeats = wholeNumber("--repeats", flags.repeats, 1);
  const limits: Limits = {
    jobs: flags.jobs === undefined ? undefined : wholeNumber("--jobs", flags.jobs, 1, MAX_JOBS),
    tokenBudget:
      flags.tokenBudget === undefined ? undefined : wholeNumber("--token-budget", flags.tokenBudget, 1),
  };
  if (flags.out === "") throw new InputError("--out is empty. Name a folder.");
  const arms = await resolveArms(design);
  const out = flags.out ?? defaultFolder(arms, flags.seed);

  const survey = (): { folder: RunFolder; slots: Slot[]; pending: Pending[] } => {
    const folder = new RunFolder(out);
    const slots = slotsOf(planArms(arms, folder, repeats, flags.seed));
    return { folder, slots, pending: findPending(slots, folder) };
  };
  if (flags.dryRun) {
    const { pending } = survey();
    return say(`${counted(pending.length, "episode")} to play.`);
  }

  process.on("exit", claimFolder(out));
  const { folder, slots, pending } = survey();
  for (const arm of new Set(pending.map(({ slot }) => slot.arm)))
    if (!limits.remote) await arm.agent.check?.();
  await writeManifest(out, folder.arms, [...new Set(slots.map(({ arm }) => arm))]);

  let shortfall: string | undefined;
  if (pending.length === 0)
    say(`Nothing to do: all ${counted(slots.length, "episode")} are already in ${out}.`);
  else {
    const done = slots.length - pending.length;
    say(
      `Playing ${counted(pending.length, "episode")} into ${out}${done > 0 ? ` (${done} done before)` : ""}.`,
    );
    shortfall = await play(pending, folder, limits);
  }
  const played = new RunFolder(out);
  const evaluation = evaluateLogs(slots.flatMap((slot) => attemptsAt(slot, played)));
  reportProblems(evaluation);
  if (evaluation.episodes.length > 0) await print(await formatResults(evaluation.episodes, output));
  if (shortfall === undefined) return;
  if (process.exitCode) say(shortfall);
  else throw new JobError(shortfall);
}

/** Says why episodes are left undone, if any are. */
async function play(
  pending: readonly Pending[],
  folder: RunFolder,
  limits: Limits,
): Promise<string | undefined> {
  const stop = new AbortController();
  const progress = showProgress(pending.length);
  const onSignal = (signal: NodeJS.Signals): void => {
    process.exitCode = 128 + constants.signals[signal];
    if (stop.signal.aborted) process.exit();
    stop.abort();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  let left = pending.length;
  const faults = new Set<string>();
  try {
    const spent = await playPending(pending, folder, {
      ...limits,
      stop: stop.signal,
      onEnd({ agent, map }, { fault, reason, detail }) {
        if (!fault) left -= 1;
        else if (!faults.has(reason) && !stop.signal.aborted) {
          faults.add(reason);
          progress.tell(
            `warning: ${agent.label} on ${map.id} was cut short (${reason})${detail ? `: ${printable(detail)}` : "."}`,
          );
        }
        progress.advance();
      },
    });
    if (left === 0) return undefined;
    const undone = `${counted(left, "episode")} left`;
    if (stop.signal.aborted)
      return `Stopped with ${undone}. Nothing is lost: the same command goes on from here.`;
    if (spent !== undefined)
      return `Stopped at --token-budget ${limits.tokenBudget}, with ${spent} tokens spent and ${undone}. Raise it to go on.`;
    return `Faults (${[...faults].join(", ")}) cut the run short, with ${undone}. The same command plays them.`;
  } finally {
    progress.stop();
    for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
  }
}

/** Named for what more agents, conditions or repeats leave alone, so that they extend the same run. */
function defaultFolder(arms: readonly Arm[], seed: string | undefined): string {
  const parts = [arms[0]!.setup.suite.name, ...(seed === undefined ? [] : ["seed", seed])];
  return join(
    "runs",
    parts
      .join("-")
      .replace(/[^\p{L}\p{N}_-]+/gu, "_")
      .slice(0, 60),
  );
}
