import type { Episode } from "../../log/episode.js";
import type { History } from "../../log/history.js";
import { poolRates } from "../../metric/score.js";
import { reviewOf } from "../../trace/review.js";
import { sceneOf } from "../../trace/scene.js";
import { encodePng } from "../../worlds/png.js";
import { renderFrame } from "../../worlds/voxel/render/frame.js";
import type { ViewState } from "./state.js";

const MAX_MISTAKES = 100;

/**
 * An episode as the page shows it, or as it stood before the error at `step`. Anyone can ask, the model
 * too, so it holds only what was observed, and no verdict that could help an agent's open episode.
 */
export function describeEpisode(
  { header, episodes, open }: History,
  episode: Episode,
  step: number | undefined,
): Omit<ViewState, "version" | "totals"> {
  const { feedback, world } = header.condition;
  const byHand = episode.playedByHand || header.player === "human";
  const showsMistakes = feedback === "step" || (feedback === "end" && (byHand || !episode.isOpen));
  const { mistakes, latest } = reviewOf(episode);
  const replayed = showsMistakes ? mistakes.find((mistake) => mistake.step === step) : undefined;
  const game = replayed ? episode.gameAt(replayed.step - 1) : episode.game;
  return {
    session: header.session,
    world,
    episode: episode.number,
    episodes: episodes.length,
    open: open.map(({ number }) => number),
    remaining: header.suite.size === null ? null : header.suite.size - episodes.length,
    status: episode.status,
    byHand,
    latest,
    scene: sceneOf(game.knowledge),
    picture: world === "voxel" ? encodePng(renderFrame(game)).toString("base64") : undefined,
    mistakes: showsMistakes ? { count: mistakes.length, latest: mistakes.slice(-MAX_MISTAKES) } : undefined,
    replayed,
    score: feedback !== "none" && !episode.isOpen ? poolRates([episode.score()]) : undefined,
  };
}
