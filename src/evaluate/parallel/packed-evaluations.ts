// Scored logs as plain data, on their way from a helper thread.
import { dealMapText, type Episode } from "../../log/episode.js";
import { Playthrough, type SavedPlay } from "../../metric/playthrough.js";
import type { WorldName } from "../../worlds/game.js";
import { WORLDS } from "../../worlds/registry.js";
import type { Evaluation, ScoredEpisode } from "../row.js";

interface PackedEpisode extends Omit<ScoredEpisode, "map" | "play"> {
  mapText: string;
  world: WorldName;
  budget: number;
  saved: SavedPlay;
}

export type PackedEvaluation = Omit<Evaluation, "episodes"> & { episodes: PackedEpisode[] };

export function packEvaluation({ episodes, ...rest }: Evaluation): PackedEvaluation {
  return {
    ...rest,
    episodes: episodes.map(({ map: _, play, ...plain }) => {
      const episode = play() as Episode;
      const { dealt, world, budget } = episode;
      return { ...plain, mapText: dealt.text!, world: world.name, budget, saved: episode.save() };
    }),
  };
}

export function unpackEvaluation({ episodes, ...rest }: PackedEvaluation): Evaluation {
  return {
    ...rest,
    episodes: episodes.map(({ mapText, world, budget, saved, ...plain }) => {
      const { map, board } = dealMapText(mapText);
      let play: Playthrough | undefined;
      return {
        ...plain,
        map,
        play: () => (play ??= Playthrough.restore(WORLDS[world], board, budget, saved)),
      };
    }),
  };
}
