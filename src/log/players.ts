import type { Episode } from "./episode.js";
import type { History } from "./history.js";

export type Player = "agent" | "human";

interface Played {
  episode: Episode;
  player: Player;
  /** Whether a person saw each error at once under `--feedback end`, which makes it another condition. */
  coached: boolean;
}

/** The episodes that count, and for whom. One that a person had any hand in is never the agent's. */
export function playedEpisodes({ header, episodes }: History): Played[] {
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
  const anyCoached = episodes.some(({ wasCoached }) => wasCoached);
  return episodes.flatMap((episode) => {
    const player = playerOf(episode);
    const coached = player === "human" && (episode.actions.length > 0 ? episode.wasCoached : anyCoached);
    return player ? [{ episode, player, coached }] : [];
  });
}
