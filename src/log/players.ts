import type { Episode } from "./episode.js";
import type { History } from "./history.js";

export type Player = "agent" | "human";

/** The episodes that count, and for whom. One that a person had any hand in is never the agent's. */
export function playedEpisodes({ header, episodes }: History): { episode: Episode; player: Player }[] {
  const actorOf = (episode: Episode): Player => (episode.playedByHand || header.player ? "human" : "agent");
  const movers = new Set(episodes.filter(({ actions }) => actions.length > 0).map(actorOf));

  const playerOf = (episode: Episode): Player | undefined => {
    if (episode.actions.length > 0) return actorOf(episode);
    const asker = episode.openedByHand ? "human" : actorOf(episode);
    // Beside a view, the model asks for maps on a person's behalf too.
    if (asker === "agent" && !header.condition.view) return asker;
    // Nobody has failed at a map by looking at it, but an agent that gives up has.
    if (episode.status === "open") return undefined;
    if (episode.status === "gave_up") return asker === "agent" && !episode.playedByHand ? asker : undefined;
    // It was over at its start. It counts, as it does for any agent, for whoever is playing the session.
    return movers.has(asker) ? asker : [...movers][0];
  };
  return episodes.flatMap((episode) => {
    const player = playerOf(episode);
    return player ? [{ episode, player }] : [];
  });
}
