import { choose } from "../../common/choice.js";
import type { WorldName } from "../../world/game.js";
import type { Baseline } from "./policy.js";
import { frontierRevisit, legalActions } from "./routes.js";

const PUBLISHED = {
  random_walk: (random) => (knowledge) => random.pick(legalActions(knowledge)),
  frontier_revisit: () => frontierRevisit,
} satisfies Record<string, Baseline["start"]>;

/** Reads what follows `baseline:`. */
export function findBaseline(name: string, _world: WorldName): Baseline {
  return {
    start: PUBLISHED[choose("The baseline", name, Object.keys(PUBLISHED) as (keyof typeof PUBLISHED)[])],
  };
}
