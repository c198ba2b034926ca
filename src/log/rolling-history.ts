import { poolRates } from "../metric/score.js";
import type { DealtMap, Episode } from "./episode.js";
import { History, type Totals, totalsOf } from "./history.js";
import type { HeaderRecord } from "./records.js";

/** Enough for a call that comes late, or again. */
const ENDED_KEPT = 4;

/** The history of a session without end. Of all but the last few episodes that ended, it keeps only totals. */
export class RollingHistory extends History {
  private forgotten: Totals = { episodes: 0, successes: 0, ...poolRates([]) };
  private forgottenCount = 0;

  constructor(
    header: HeaderRecord,
    /** The number of an episode that is never forgotten. */
    private readonly kept?: number,
  ) {
    super(header);
  }

  override get handedOut(): number {
    return this.forgottenCount + this.episodes.length;
  }

  override episode(number: number): Episode | undefined {
    return this.episodes.findLast((episode) => episode.number === number);
  }

  override totals(): Totals {
    return totalsOf(this.episodes, this.forgotten);
  }

  override addEpisode(dealt: DealtMap, by: "human" | undefined, isPicked?: boolean): Episode {
    const old = this.episodes
      .filter(({ isOpen, number }) => !isOpen && number !== this.kept)
      .slice(0, -ENDED_KEPT);
    this.forgotten = totalsOf(old, this.forgotten);
    this.forgottenCount += old.length;
    for (const episode of old) this.episodes.splice(this.episodes.indexOf(episode), 1);
    return super.addEpisode(dealt, by, isPicked);
  }
}

/** The history that a server holds of a session. */
export function historyToServe(header: HeaderRecord): History {
  return header.condition.trainer ? new RollingHistory(header) : new History(header);
}
