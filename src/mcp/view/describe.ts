import type { Condition } from "../../conditions/condition.js";
import type { Episode } from "../../log/episode.js";
import type { History } from "../../log/history.js";
import { poolRates } from "../../metric/score.js";
import { traceOf } from "../../trace/trace.js";
import type { Step } from "../../trace/verdicts.js";
import { pngInBase64 } from "../../worlds/png.js";
import type { ViewState } from "./state.js";

const MAX_MISTAKES = 100;

/** The episode in progress, or else the last. */
export function currentEpisode({ lastPlayed, open, episodes }: History): Episode {
  return lastPlayed?.isOpen ? lastPlayed : (open[0] ?? episodes.at(-1)!);
}

/** Under `end`, an open episode's errors are shown just when its log says that they were. */
export function showsErrors(feedback: Condition["feedback"], episode: Episode): boolean {
  return feedback === "step" || (feedback === "end" && (episode.wasCoached || !episode.isOpen));
}

/**
 * An episode as the page shows it, or as it stood before the error at `step`. Anyone can ask, the model
 * too, so it holds only what was observed, and no verdict that could help an agent's open episode.
 */
export function describeEpisode(
  history: History,
  episode: Episode,
  step: number | undefined,
): Omit<ViewState, "version" | "totals" | "debrief"> {
  const { header, episodes, open, lastPlayed } = history;
  const { feedback, world } = header.condition;
  const byHand = episode.playedByHand || header.player === "human";
  const isModelsTurn = lastPlayed && !lastPlayed.playedByHand && !episode.openedByHand && episode.isOpen;
  const showsMistakes = showsErrors(feedback, episode);
  const trace = traceOf(episode);
  const shownAt = (at: number): Step => {
    const mistake = trace.stepAt(at)!;
    return episode.isOpen ? { ...mistake, way_out: undefined } : mistake;
  };
  const mistakes = showsMistakes
    ? { count: trace.errors.length, latest: trace.errors.slice(-MAX_MISTAKES).map(shownAt) }
    : undefined;
  const replayed = showsMistakes && step && trace.isErrorAt(step) ? shownAt(step) : undefined;
  const steps = replayed ? replayed.step - 1 : trace.length;
  const picture = trace.pictureBefore(steps + 1)?.frame;
  const scene = trace.sceneAt(steps);
  return {
    session: header.session,
    world,
    feedback,
    episode: episode.number,
    episodes: episodes.length,
    open: open.map(({ number }) => number),
    current: currentEpisode(history).number,
    lastPlayed: lastPlayed?.number,
    remaining: header.suite.size === null ? null : header.suite.size - episodes.length,
    status: episode.status,
    byHand,
    player: byHand ? "human" : trace.length > 0 || isModelsTurn ? "agent" : undefined,
    modelSteps: episode.stints
      .filter((stint) => byHand && !stint.byHand)
      .map(({ first, last }) => ({ first, last, cells: trace.cellsAt(first - 1, last) })),
    latest: trace.latest,
    invalid: trace.outcomeAt(trace.length).invalid,
    scene: episode.isOpen ? { ...scene, unexplored: undefined } : scene,
    picture: picture && pngInBase64(picture),
    mistakes,
    replayed,
    score: feedback !== "none" && !episode.isOpen ? poolRates([episode.score()]) : undefined,
  };
}
