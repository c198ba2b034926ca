import { listed } from "../common/text.js";
import type { Game, Outcome, Status } from "./game.js";

import type { Point } from "./map.js";
import type { Sighting } from "./task-knowledge.js";

/** What an agent is told after a step. Keys with nothing to say are left out. */
export interface Observation {
  step: number;
  /** On the grid only. */
  position?: Point;
  /** On the grid only. */
  legal_moves?: string[];
  status: Status;
  /** Why the action was invalid. */
  invalid?: string;
  discovered?: Sighting[];
  activated?: string[];
}

/** Puts an outcome into words. It shares nothing with the game, so a caller may change it. */
export function observe(
  game: Game,
  { invalid, discovered, activated }: Omit<Outcome, "revealed">,
): Observation {
  const { steps: step, status, world } = game;
  const observation: Observation = { step, ...game.whereabouts(), status };
  if (invalid === "wall") observation.invalid = "A wall is in the way.";
  if (invalid === "word") observation.invalid = `Not a direction. Use ${listed(world.actions, "or")}.`;
  if (discovered.length > 0) observation.discovered = discovered.map(copySighting);
  if (activated.length > 0) observation.activated = [...activated];
  return observation;
}

export function copySighting({ name, needs, unlocks }: Sighting): Sighting {
  return { name, needs: needs.map((group) => [...group]), unlocks: [...unlocks] };
}
