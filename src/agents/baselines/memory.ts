import { DIRECTIONS, GridKnowledge } from "../../world/grid-knowledge.js";
import type { Observation } from "../../world/observation.js";

/** Knowledge of the grid, built from observations alone: all of them, or only the last `span`. */
export class GridMemory {
  private knowledge: GridKnowledge;
  private readonly recent: Observation[] = [];

  constructor(
    private readonly goal: string,
    private readonly span = Number.POSITIVE_INFINITY,
  ) {
    this.knowledge = new GridKnowledge(goal);
  }

  takeIn(observation: Observation): GridKnowledge {
    if (Number.isFinite(this.span) && this.recent.push(observation) > this.span) {
      this.recent.shift();
      this.knowledge = new GridKnowledge(this.goal);
      for (const kept of this.recent) this.learn(kept);
    } else this.learn(observation);
    return this.knowledge;
  }

  private learn({ position, legal_moves, discovered = [] }: Observation): void {
    const { knowledge } = this;
    const legal = DIRECTIONS.reduce((bits, word, index) => bits | (+legal_moves!.includes(word) << index), 0);
    knowledge.visit(...position!, legal, discovered);
    knowledge.tasks.activateAt(knowledge.here);
  }
}
