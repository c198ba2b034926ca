import { extname } from "node:path";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { wholeNumber } from "../common/number.js";
import { STDOUT } from "../common/paths.js";
import { quote } from "../common/text.js";
import { writeWhole } from "../common/write-whole.js";
import { thousands } from "../evaluate/format/wording.js";
import { parseSource, pickEpisodes } from "../evaluate/selectors.js";
import { pickEpisode } from "../ui/image/pick-episode.js";
import { Replay, stepsBefore } from "../ui/image/replay.js";
import {
  addTrajectoryFlags,
  protectInputs,
  requireInputs,
  scoreInputs,
  type TrajectoryFlags,
  takeOnePath,
} from "./inputs.js";
import { addExamples, print, reportProblems, say } from "./terminal.js";

interface ReplayFlags extends TrajectoryFlags {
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
  const { episode, note } = pickEpisode(pickEpisodes(source, evaluation.episodes), flags.episode);
  if (note) say(note);
  const step = flags.step === undefined ? undefined : wholeNumber("--step", flags.step, 0, episode.row.steps);
  await show(new Replay(episode), step);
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
  const steps = replay.steps.length - stepsBefore(first);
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
  const { stdin, stdout, env } = process;
  const { painter } = await import("../ui/terminal/replay-picture.js");
  const { stillText, transcriptOf } = await import("../ui/terminal/replay-text.js");
  const paint = painter(stdout.isTTY ? stdout.getColorDepth() : 1);
  if (asText || !stdin.isTTY || !stdout.isTTY || env.TERM === "dumb")
    return print(transcriptOf(replay, step ?? replay.end, paint));
  const { ReplayScreen } = await import("../ui/terminal/replay-screen.js");
  const { runFullScreen } = await import("../ui/terminal/full-screen.js");
  const screen = new ReplayScreen(replay, step);
  await runFullScreen(screen);
  await print([stillText(replay, screen.moment, paint)]);
}
