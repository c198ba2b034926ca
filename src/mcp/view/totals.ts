import type { Episode } from "../../log/episode.js";
import type { History } from "../../log/history.js";
import { playedEpisodes } from "../../log/players.js";
import { poolRates, type Score } from "../../metric/score.js";
import type { PlayerTotals } from "./state.js";

/** The agent that a player's totals are set beside. */
export interface ReferenceBaseline {
  name: string;
  score(episode: Episode): Score;
}

// A session is read anew whenever another process has moved in it, but the maps that it dealt are the same objects.
const measured = new WeakMap<object, { budget: number; world: object; score: Score }>();

/** Over ended episodes only: a baseline's steps on an open one would tell how far off the goal is. */
export function totalsByPlayer(history: History, reference: ReferenceBaseline): PlayerTotals[] {
  const hasFeedback = history.header.condition.feedback !== "none";
  const sum = (scores: Score[]): Omit<PlayerTotals, "who"> => ({
    episodes: scores.length,
    successes: scores.filter(({ success }) => success).length,
    steps: scores.reduce((steps, score) => steps + score.steps, 0),
    rates: hasFeedback ? poolRates(scores) : undefined,
  });
  const ended = playedEpisodes(history).filter(({ episode }) => !episode.isOpen);
  return (["human", "agent"] as const).flatMap((who): PlayerTotals[] => {
    const episodes = ended.filter(({ player }) => player === who).map(({ episode }) => episode);
    if (episodes.length === 0) return [];
    const own = { who, ...sum(episodes.map((episode) => episode.score())) };
    if (!hasFeedback) return [own];
    const scores = episodes.map((episode) => measure(reference, episode));
    return [own, { who: "baseline", baseline: reference.name, ...sum(scores) }];
  });
}

function measure(reference: ReferenceBaseline, episode: Episode): Score {
  const { dealt, budget, world } = episode;
  const known = measured.get(dealt);
  if (known?.budget === budget && known.world === world) return known.score;
  const score = reference.score(episode);
  measured.set(dealt, { budget, world, score });
  return score;
}
