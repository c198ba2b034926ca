import { Playthrough } from "../../metric/playthrough.js";
import type { Score } from "../../metric/score.js";
import { type Key, Random } from "../../suite/generate/random.js";
import type { Game } from "../../worlds/game.js";
import { type Observation, observe } from "../../worlds/observation.js";
import { findBaseline } from "./catalog.js";
import { GridMemory } from "./memory.js";
import type { Baseline, Policy } from "./policy.js";

/** A baseline in one episode. The same key and observations always give the same actions. */
export class BaselineDriver {
  /** How many more times it will repeat its last action, unless a wall or a discovery stops it. */
  repeatsAhead = 0;
  private lastAction = 0;
  private readonly stride: number;
  private readonly policy: Policy;
  private readonly memory: GridMemory;

  constructor({ start, span, stride = 1 }: Baseline, goal: string, key: Key) {
    this.stride = stride;
    this.policy = start(new Random(["baseline", ...key]));
    this.memory = new GridMemory(goal, span);
  }

  /** A baseline cannot read pictures, so in the voxel world it is given `seen`: what they have shown. */
  act(observation: Observation, seen?: Pick<Game, "knowledge">): number {
    const knowledge = observation.position ? this.memory.takeIn(observation) : seen!.knowledge;
    if (this.repeatsAhead > 0 && !observation.invalid && !observation.discovered) this.repeatsAhead -= 1;
    else {
      const { next, here, isFrontier, topology } = knowledge;
      this.lastAction = this.policy(knowledge);
      const entersNew =
        this.stride > 1 && isFrontier[next[here * topology.reverse.length + this.lastAction]!];
      this.repeatsAhead = entersNew ? this.stride - 1 : 0;
    }
    return this.lastAction;
  }
}

/** What a baseline scores on a map, with no session and no log. `seed` matters only to a random one. */
export function scoreBaseline(
  name: string,
  { world, board, budget }: Pick<Playthrough, "world" | "board" | "budget">,
  seed = "0",
): Score {
  const driver = new BaselineDriver(findBaseline(name, world.name), board.goal, [seed]);
  const play = new Playthrough(world, board, budget);
  const { game } = play;
  for (let outcome = game.opening; game.status === "open"; ) {
    outcome = play.step(driver.act(observe(game, outcome), game));
  }
  return play.score();
}
