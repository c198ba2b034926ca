// Scored logs as plain data, on their way from a helper thread.
import { dealMapText, type Episode } from "../../log/episode.js";
import { Playthrough, type SavedPlay } from "../../metric/playthrough.js";
import type { WorldName } from "../../worlds/game.js";
import { WORLDS } from "../../worlds/registry.js";
import type { Evaluation, ScoredEpisode } from "../row.js";

interface PackedEpisode extends Pick<ScoredEpisode, "row" | "planned" | "origin"> {
  mapText: string;
  world: WorldName;
  budget: number;
  saved: SavedPlay;
}

export type PackedEvaluation = Omit<Evaluation, "episodes"> & { episodes: PackedEpisode[] };

export function packEvaluation({ episodes, errors, warnings }: Evaluation): PackedEvaluation {
  const pack = ({ row, planned, origin, play }: ScoredEpisode): PackedEpisode => {
    const episode = play() as Episode;
    const { dealt, world, budget } = episode;
    return { row, planned, origin, mapText: dealt.text!, world: world.name, budget, saved: episode.save() };
  };
  return { episodes: episodes.map(pack), errors, warnings };
}

export function unpackEvaluation({ episodes, errors, warnings }: PackedEvaluation): Evaluation {
  const unpack = ({ row, planned, origin, mapText, world, budget, saved }: PackedEpisode): ScoredEpisode => {
    const { map, board } = dealMapText(mapText);
    return {
      row,
      map,
      play: () => Playthrough.restore(WORLDS[world], board, budget, saved),
      planned,
      origin,
    };
  };
  return { episodes: episodes.map(unpack), errors, warnings };
}
