import { type Key, Random } from "../../suite/generate/random.js";
import type { Game } from "../../worlds/game.js";
import type { Observation } from "../../worlds/observation.js";
import { GridMemory } from "./memory.js";
import type { Baseline, Policy } from "./policy.js";

/** A baseline in one episode. The same key and observations always give the same actions. */
export class BaselineDriver {
  private readonly policy: Policy;
  private readonly memory: GridMemory;

  constructor({ start, span }: Baseline, goal: string, key: Key) {
    this.policy = start(new Random(["baseline", ...key]));
    this.memory = new GridMemory(goal, span);
  }

  /** A baseline cannot read pictures, so in the voxel world it is given `seen`: what they have shown. */
  act(observation: Observation, seen?: Pick<Game, "knowledge">): number {
    return this.policy(observation.position ? this.memory.takeIn(observation) : seen!.knowledge);
  }
}
