import type { Episode } from "../log/episode.js";
import { Referee } from "../metric/referee.js";
import type { Verdict } from "../metric/verdict.js";
import { type Observation, observe } from "../worlds/observation.js";

export type Mistake = Pick<Verdict, "step" | "action" | "state" | "reason" | "acceptable">;

/** What a person is told of an episode's steps. */
export interface Review {
  mistakes: Mistake[];
  latest: Observation;
}

const reviews = new WeakMap<Episode, Review & { referee: Referee }>();

/** Judges only the steps made since it was last asked, so it may be asked after each. */
export function reviewOf(episode: Episode): Review {
  let review = reviews.get(episode);
  if (!review) {
    const game = episode.world.start(episode.board, episode.budget);
    review = { referee: new Referee(game), mistakes: [], latest: observe(game, game.opening) };
    reviews.set(episode, review);
  }
  const { referee } = review;
  for (const played of episode.actions.slice(referee.game.steps)) {
    const { outcome, verdict } = referee.explainStep(played);
    const { error, step, action, state, reason, acceptable } = verdict;
    if (error) review.mistakes.push({ step, action, state, reason, acceptable });
    review.latest = observe(referee.game, outcome);
  }
  return review;
}
