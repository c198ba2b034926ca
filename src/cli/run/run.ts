import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { parseAgentSpec } from "../../agents/registry.js";
import { InputError, JobError, within } from "../../common/errors.js";
import { choose, collect, decimalNumber, wholeNumber } from "../../common/flag-values.js";
import { STDOUT } from "../../common/paths.js";
import { counted } from "../../common/text.js";
import { AGENT_SETTINGS } from "../../conditions/condition.js";
import { FORMATS, formatResults } from "../../evaluate/format/output.js";
import { type Arm, type Design, resolveArms, type Sweep, withoutRepeats } from "../../run/arms.js";
import { requireKnownCosts } from "../../run/budget.js";
import { claimFolder, RunFolder } from "../../run/folder.js";
import { planRelabelling, type Relabelling, setAside } from "../../run/labels.js";
import { writeManifest } from "../../run/manifest.js";
import { evaluateSlots, findPending, type Pending } from "../../run/pending.js";
import { DEFAULT_FRESH_MAPS, type PlannedArm, planArms, type Slot, slotsOf } from "../../run/plan.js";
import type { OpenExecutor } from "../../run/play-pending.js";
import { notePrices } from "../../run/played.js";
import { addSettingFlags, jobsOf, type SelectionFlags, selectionOf } from "../setting-flags.js";
import { addExamples, print, reportProblems, say, warn } from "../terminal.js";
import { warnOfIdleFlags } from "./idle-flags.js";
import { playWatched, type RunLimits } from "./play.js";
import type { Study, StudyPart } from "./study.js";

const MAIN_FLAGS = "Most runs need only these:";
const DOLLARS = [0.000001, 1_000_000_000] as const;

interface RunFlags extends Sweep, SelectionFlags {
  agent?: string[];
  study?: string;
  out?: string;
  repeats: string;
  jobs?: string;

  format: string;
  tokenBudget?: string;
  costBudget?: string;
  dryRun?: boolean;
  queue?: string;
}

interface FolderPlan {
  folder: RunFolder;
  planned: PlannedArm[];
  slots: Slot[];
  pending: Pending[];
  relabelling: Relabelling;
}

export function define(command: Command): void {
  command
    .description(
      "Play a suite with one or more agents, and print their table. The same command again resumes.",
    )
    .optionsGroup(MAIN_FLAGS)
    .option(
      "--agent <agent>",
      "baseline:NAME, model:PROVIDER/ID, assistant:NAME[/MODEL], acp:COMMAND or command:PROGRAM, " +
        "with an optional LABEL= in front; may be repeated",
      collect,
    )
    .option("--study <file>", "a TOML file of these flags, for all agents or for one; a flag given here wins")
    .option("--out <folder>", "where the run is kept (default: runs/SUITE)")
    .option("--dry-run", "list what would be played, with an estimate of tokens and dollars, and stop")
    .optionsGroup("Running:")
    .option("--repeats <n>", "play each map this many times", "1")
    .option("--jobs <n>", "episodes at once (default: a baseline on each core, and 1 of any other agent)")
    .option("--format <name>", "table, json, jsonl or csv", "table")
    .option("--token-budget <n>", "stop once the folder's runs have spent this many tokens, in and out")
    .option("--cost-budget <dollars>", "stop once the folder's runs have cost this many dollars")
    .option(
      "--queue <url>",
      'play on workers (see "forage worker"), through this Redis or Valkey; --jobs then limits each agent across them all',
    );
  addSettingFlags(command, "run");
  for (const option of command.options)
    if (["suite", "limit"].includes(option.name())) option.helpGroup(MAIN_FLAGS);
  command.action(run);
  command.addHelpText("after", `\nWithout --limit, --suite fresh plays ${DEFAULT_FRESH_MAPS} maps.`);
  addExamples(
    command,
    "forage run --agent baseline:frontier_revisit --agent baseline:random_walk --out runs/first",
    "forage run --agent model:openai/gpt-4.1 --suite standard --limit 25 --strategy base,exploration --dry-run",
    "forage run --study study.toml",
  );
}

async function run(typed: RunFlags, command: Command): Promise<void> {
  const { flags, parts } = await studyOf(typed, command);
  const format = choose("--format", flags.format, FORMATS);
  const limits: RunLimits = {
    tokenBudget:
      flags.tokenBudget === undefined ? undefined : wholeNumber("--token-budget", flags.tokenBudget, 1),
    costBudget:
      flags.costBudget === undefined
        ? undefined
        : decimalNumber("--cost-budget", flags.costBudget, ...DOLLARS),
    remote: await remoteOf(flags, parts),
  };
  if (flags.out === "") throw new InputError("--out is empty. Name a folder.");
  if (flags.out === STDOUT)
    throw new InputError(
      "--out cannot be -: a run is kept in a folder, and its table goes to stdout anyway. Name a folder.",
    );
  const asked = await resolveArms(parts.map((part) => designOf(flags, part)));
  warnOfIdleFlags(flags, asked);
  for (const { agents, own, table } of parts) {
    const arms = asked.filter(({ spec }) => spec.label === agents[0]!.label);
    if (table) warnOfIdleFlags(own, arms, `in ${table}`);
  }
  const out = flags.out ?? defaultFolder(asked, flags.seed);

  const planFolder = (): FolderPlan => {
    const folder = new RunFolder(out);
    const relabelling = planRelabelling(
      asked.map(({ spec }) => spec),
      folder,
    );
    const arms = withoutRepeats(asked, relabelling.arms);
    if (arms.length < asked.length)
      say(
        `Left out: ${counted(asked.length - arms.length, "combination")} under which an agent is sent the same as under another.`,
      );
    const planned = planArms(arms, folder, flags.seed);
    const slots = slotsOf(planned, folder);
    return { folder, planned, slots, pending: findPending(slots, folder), relabelling };
  };
  if (flags.dryRun) {
    const { folder, pending, slots } = planFolder();
    say(announcement("Would play", pending.length, slots.length, out));
    return print(await (await import("./dry-run.js")).formatPlan(pending, folder, format));
  }

  process.on("exit", claimFolder(out));
  const { folder, planned, slots, pending, relabelling } = planFolder();
  if (limits.costBudget !== undefined)
    await requireKnownCosts(
      pending.map(({ slot }) => slot.arm),
      folder,
    );
  // Programs and keys are needed only where the episodes are played.
  if (!limits.remote) await checkAgents(pending);
  if (relabelling.stale.size > 0) {
    const aside = setAside(relabelling.stale, folder);
    say(
      `A label now stands for another agent. Moved ${counted(relabelling.stale.size, "log")} with no result to ${aside}.`,
    );
  }
  await writeManifest(out, relabelling.arms, planned);
  const { priced, gzipped } = notePrices(planned, folder);
  if (priced > 0) say(`Applied --price to ${counted(priced, "episode")} played before.`);
  if (gzipped > 0)
    warn(`--price cannot be noted in ${counted(gzipped, "gzipped log")}. Unzip, and run this again.`);
  say(announcement("Playing", pending.length, slots.length, out));
  const shortfall = pending.length > 0 ? await playWatched(pending, folder, limits) : undefined;
  if (shortfall?.exitCode) {
    process.exitCode = shortfall.exitCode;
    return say(shortfall.message);
  }
  const evaluation = evaluateSlots(slots, new RunFolder(out));
  reportProblems(evaluation);
  if (evaluation.episodes.length > 0 || format === "json")
    await print(await formatResults(evaluation.episodes, { format }));
  if (shortfall) throw new JobError(shortfall.message);
}

/** A command line with no `--study` is a study of one part. */
async function studyOf(typed: RunFlags, command: Command): Promise<Study<RunFlags>> {
  if (typed.study !== undefined) return (await import("./study.js")).readStudy(typed.study, command);
  if (!typed.agent)
    throw new InputError(
      "There is no agent to play. Give --agent, such as baseline:frontier_revisit, or --study.",
    );
  return { flags: typed, parts: [{ agents: typed.agent.map(parseAgentSpec), own: {} }] };
}

function designOf(shared: RunFlags, { agents, own, table }: StudyPart<RunFlags>): Design {
  const { study } = shared;
  const flags = { ...shared, ...own };
  const place = study && [study, table].filter(Boolean).join(": ");
  return within(place, () => ({
    agents,
    place,
    sweep: study ? { ...flags, commandDir: flags.commandDir ?? resolve(dirname(study)) } : flags,
    selection: selectionOf(flags),
    repeats: wholeNumber("--repeats", flags.repeats, 1),
    jobs: flags.jobs === undefined ? undefined : jobsOf(flags.jobs),
  }));
}

function announcement(verb: string, left: number, all: number, out: string): string {
  if (left === 0)
    return `Nothing to do: the ${counted(all, "episode")} asked for ${all === 1 ? "is" : "are"} already in ${out}.`;
  return `${verb} ${counted(left, "episode")} into ${out}${left < all ? ` (${all - left} done before)` : ""}.`;
}

async function checkAgents(pending: readonly Pending[]): Promise<void> {
  for (const agent of new Set(pending.map(({ slot }) => slot.arm.agent))) await agent.check?.();
}

/** Named for what more agents, conditions or repeats leave alone, so that they extend the same run. */
function defaultFolder([first]: readonly Arm[], seed: string | undefined): string {
  const name = first!.setup.suite.name + (seed === undefined ? "" : `-seed-${seed}`);
  return join("runs", name.replace(/[^\p{L}\p{N}_-]+/gu, "_").slice(0, 60));
}

/** The way to play on workers, if `--queue` is given. Nothing of the queue is loaded otherwise. */
async function remoteOf(
  { queue, ...flags }: RunFlags,
  parts: readonly StudyPart<RunFlags>[],
): Promise<OpenExecutor | undefined> {
  if (queue === undefined) return undefined;
  const server = new (await import("../../run/queue/queue-server.js")).QueueServer(queue);
  for (const { name, flag, worker } of AGENT_SETTINGS) {
    const isGiven = parts.some(({ own }) => (own[name] ?? flags[name]) !== undefined);
    if (!isGiven || !worker || worker.travels || worker.permits) continue;
    warn(`A job never names a URL or a program, so ${flag} is not sent. Each worker uses its own.`);
  }
  return async (options) =>
    (await import("../../run/queue/queue-executor.js")).queueExecutor(server, options);
}
