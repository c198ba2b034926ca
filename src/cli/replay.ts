import { extname } from "node:path";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { wholeNumber } from "../common/flag-values.js";
import { STDOUT } from "../common/paths.js";
import { didYouMean, listed, quote } from "../common/text.js";
import { writeWhole } from "../common/write-whole.js";
import { thousands } from "../evaluate/format/wording.js";
import type { ScoredEpisode } from "../evaluate/row.js";
import { parseSource, pickEpisodes } from "../evaluate/selectors.js";
import { Trace } from "../trace/trace.js";
import { Replay } from "../ui/replay.js";
import {
  addTrajectoryFlags,
  addWords,
  scoreInputs,
  TRANSCRIPTS_HELP,
  type TrajectoryFlags,
  type WordFlags,
} from "./inputs.js";
import { protectInputs, requireInputs, takeOnePath } from "./output-guards.js";
import { addExamples, isInteractive, print, reportProblems, say } from "./terminal.js";

const MOST_STEPS = 1_000_000;
const MOST_EXAMPLES = 3;

interface ReplayFlags extends TrajectoryFlags, WordFlags {
  episode?: string;
  step?: string;
  out?: string;
}

type Show = (replay: Replay, step: number | undefined) => Promise<void>;

export function define(command: Command): void {
  command
    .description("Show one episode with its errors: as an animation, as a still, or in the terminal.")
    .argument("<path>", "a log or a folder of them; PATH:key=value,key=value picks groups")
    .option(
      "--episode <id>",
      "a handle, a trajectory's id or a map's id (default: the one with the most errors)",
    )
    .option("--step <n>", "the step that a still shows, or at which an animation starts")
    .option("--transcripts", TRANSCRIPTS_HELP)
    .option("--out <file>", "a .gif or .svg file to write, or - for text (default: play in the terminal)");
  addTrajectoryFlags(takeOnePath(command)).action(replayEpisode);
  addExamples(
    command,
    "forage replay runs/first",
    "forage replay runs/first --out replay.gif",
    "forage replay moves.jsonl --maps standard --episode try-1 --step 12 --out step.svg",
  );
}

async function replayEpisode(given: string, flags: ReplayFlags): Promise<void> {
  const source = parseSource(given);
  if (flags.out !== undefined && flags.out !== STDOUT) {
    requireInputs([source.path]);
    protectInputs("--out", flags.out, [source.path, flags.maps]);
  }
  const show = showFor(flags.out);
  const evaluation = await scoreInputs([source.path], flags);
  reportProblems(evaluation);
  if (evaluation.episodes.length === 0 && evaluation.errors.length > 0) return;
  const picked = pickEpisode(pickEpisodes(source, evaluation.episodes), flags.episode);
  const { row, play, remarks } = (await addWords([picked], flags))[0]!;
  const step = flags.step === undefined ? undefined : wholeNumber("--step", flags.step, 0, row.steps);
  if (row.steps > MOST_STEPS) {
    throw new InputError(
      `The episode ${quote(row.id)} has ${thousands(row.steps)} steps, and a replay holds ` +
        `${thousands(MOST_STEPS)}. Pick another with --episode, or list its errors with "forage evaluate --steps".`,
    );
  }
  await show(new Replay(row, new Trace(play()), remarks?.()), step);
}

/** Of the episodes that `wanted` names, or of all, the one with the most errors. It says so if there was a choice. */
function pickEpisode(episodes: readonly ScoredEpisode[], wanted: string | undefined): ScoredEpisode {
  const candidates = wanted === undefined ? episodes : episodesNamed(episodes, wanted);
  const episode = candidates.reduce((best, next) =>
    next.row.union_errors > best.row.union_errors ? next : best,
  );
  if (candidates.length === 1) return episode;
  const { id, agent, map_id, union_errors } = episode.row;
  const others = candidates.map(({ row }) => row.id).filter((other) => other !== id);
  const why = union_errors > 0 ? `has the most errors (${union_errors})` : "is the first";
  const byId = others.length > 0 ? `--episode ID (such as ${examplesOf(others)}), or ` : "";
  say(
    `Showing episode ${quote(id)} (${agent} on ${map_id}), which ${why} among ${candidates.length} episodes.\n` +
      `Pick another with ${byId}PATH:agent=NAME. "forage evaluate --format csv" lists them all.`,
  );
  return episode;
}

function episodesNamed(episodes: readonly ScoredEpisode[], wanted: string): ScoredEpisode[] {
  for (const key of ["id", "map_id"] as const) {
    const named = episodes.filter(({ row }) => row[key] === wanted);
    if (named.length > 0) return named;
  }
  const [ids, maps] = [episodes.map(({ row }) => row.id), episodes.map(({ row }) => row.map_id)];
  throw new InputError(
    `There is no episode or map ${quote(wanted)}.${didYouMean(wanted, new Set([...ids, ...maps]))} ` +
      `Give --episode an episode's id (such as ${examplesOf(ids)}) or a map's (such as ${examplesOf(maps)}).`,
  );
}

function examplesOf(names: readonly string[]): string {
  return listed([...new Set(names)].slice(0, MOST_EXAMPLES).map(quote), "or");
}

function showFor(out: string | undefined): Show {
  if (out === undefined || out === STDOUT)
    return (replay, step) => showInTerminal(replay, step, out === STDOUT);
  const ending = extname(out).toLowerCase();
  if (ending !== ".gif" && ending !== ".svg") {
    throw new InputError(
      `--out cannot be ${quote(out)}. End it in .gif for an animation or .svg for a still, or leave it out for text.`,
    );
  }
  return async (replay, step) => {
    await writeWhole(out, [await (ending === ".gif" ? animate : still)(replay, step)]);
    say(`Wrote ${out}.`);
  };
}

async function animate(replay: Replay, first = 0): Promise<Uint8Array> {
  const { bytes, stepsShown } = (await import("../ui/image/gif.js")).renderGif(replay, first);
  const steps = replay.end - Math.max(1, first);
  if (stepsShown < steps) {
    say(
      `The animation samples ${stepsShown} of ${thousands(steps)} steps. --step N --out F.svg shows any one.`,
    );
  }
  return bytes;
}

async function still(replay: Replay, step: number | undefined): Promise<string> {
  return (await import("../ui/image/svg.js")).renderSvg(replay, step);
}

async function showInTerminal(replay: Replay, step: number | undefined, asText: boolean): Promise<void> {
  const { stdout } = process;
  const { painter } = await import("../ui/terminal/painter.js");
  const { ReplayScreen, stillText, transcriptOf } = await import("../ui/terminal/replay.js");
  const paint = painter(stdout.isTTY ? stdout.getColorDepth() : 1);
  if (asText || !isInteractive()) return print(transcriptOf(replay, step ?? replay.end, paint));
  const { runFullScreen } = await import("../ui/terminal/full-screen.js");
  const screen = new ReplayScreen(replay, step);
  await runFullScreen(screen);
  await print([stillText(replay, screen.moment, paint)]);
}
