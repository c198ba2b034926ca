import { resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { counted } from "../common/text.js";
import type { Flags } from "../conditions/condition.js";
import { checkSessionName, defaultLogDir, logPath } from "../log/location.js";
import { playedEpisodes } from "../log/players.js";
import { totalsByPlayer } from "../mcp/view/totals.js";
import { newSessionId } from "../session/handles.js";
import { resolveSetup, type Setup } from "../session/setup.js";
import { SessionStore } from "../session/store.js";
import { describeScore } from "../ui/playing.js";
import { runFullScreen } from "../ui/terminal/full-screen.js";
import { TerminalGame } from "../ui/terminal/game.js";
import { GameScreen } from "../ui/terminal/game-screen.js";
import { WORLDS } from "../worlds/registry.js";
import { REFERENCE_BASELINE } from "./reference-baseline.js";
import { headerOf, warnOfIdleSeed } from "./session-flags.js";
import { addSettingFlags, type SelectionFlags, selectionOf } from "./setting-flags.js";
import { addExamples, isInteractive, print, say } from "./terminal.js";

interface PlayFlags extends Flags, SelectionFlags {
  logDir?: string;
  session?: string;
  agentName?: string;
}

export function define(command: Command): void {
  command
    .description("Play in the terminal, and see your own errors.")
    .option("--log-dir <folder>", "where the log goes (default: your data folder)")
    .option("--session <name>", "name the session, or resume it from its log")
    .option("--agent-name <name>", "your name in results (default: human)")
    .action(play);
  addSettingFlags(command, "play");
  command.options.find(({ long }) => long === "--feedback")!.description =
    "when you see your errors: end (default), step, or none";
  addExamples(command, "forage play", "forage play --suite cooking --feedback step --session lunch");
}

async function play(flags: PlayFlags): Promise<void> {
  const resolved = resolveSetup({ feedback: "end", ...flags, view: true }, selectionOf(flags));
  const { condition } = resolved;
  const setup: Setup = {
    ...resolved,
    agent: flags.agentName ?? "human",
    seed: flags.seed,
    player: "human",
  };
  warnOfIdleSeed(setup);
  const session = checkSessionName(flags.session ?? newSessionId());
  requireTerminal(WORLDS[condition.world].picture !== undefined);

  const store = new SessionStore(resolve(flags.logDir ?? defaultLogDir()), setup);
  // The store words a damaged log for a model. Reading it here tells a person the line.
  headerOf(store.logDir, session);
  process.on("exit", () => store.close());
  const terminalGame = new TerminalGame({ store, condition, ownSession: session });
  const screen = new GameScreen(terminalGame);
  await runFullScreen({ draw: (display) => screen.draw(display), press: (key) => screen.press(key) });

  await print([...totalsLines(terminalGame), ...leftOutLines(terminalGame)]);
  say(`The log is ${logPath(store.logDir, session)}`);
  if (terminalGame.history.open.some(({ actions }) => actions.length > 0)) {
    say(`To go on, use the same flags with --session ${session}`);
  }
}

function requireTerminal(showsPictures: boolean): void {
  if (!isInteractive()) {
    throw new InputError(
      'forage play needs an interactive terminal for its input and output. To have a program play, use "forage run" or "forage serve".',
    );
  }
  if (showsPictures && process.stdout.getColorDepth() < 8) {
    throw new InputError(
      '--world voxel needs a terminal with 256 colours, and NO_COLOR unset. Or play it in a chat, with "forage serve --view --world voxel".',
    );
  }
}

function totalsLines({ history }: TerminalGame): string[] {
  const totals = totalsByPlayer(history, REFERENCE_BASELINE);
  if (totals.length === 0) return [];
  const lines = totals.map(({ baseline, episodes, successes, steps, rates }) => {
    const errors = (rates ? describeScore(rates) : []).map(
      ({ label, rate }) => `${label.toLowerCase()} ${rate}`,
    );
    const who = baseline === undefined ? "You" : `On the same maps, a simple program (baseline:${baseline})`;
    return `${who} solved ${successes} of ${episodes} in ${counted(steps, "step")}.\n${rates ? `  ${errors.join(", ")}\n` : ""}`;
  });
  return [`Totals of this session: ${counted(totals[0]!.episodes, "finished map")}.\n`, ...lines];
}

/** The totals cover only maps that were played to an end. */
function leftOutLines({ history }: TerminalGame): string[] {
  const played = playedEpisodes(history);
  const unfinished = played.filter(({ episode }) => episode.isOpen).length;
  const skipped = history.episodes.length - played.length;
  return [
    unfinished > 0 &&
      `Left out here: ${counted(unfinished, "unfinished map")}, which "forage evaluate" counts as failed.\n`,
    skipped > 0 &&
      `Left out here: ${counted(skipped, "map")} with no move, which "forage evaluate" counts as never started.\n`,
  ].filter((line) => typeof line === "string");
}
