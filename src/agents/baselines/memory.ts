import { DIRECTIONS, GridKnowledge } from "../../worlds/grid/grid-knowledge.js";
import type { Observation } from "../../worlds/observation.js";

/** Knowledge of the grid, built from observations alone: all of them, or only the last `span`. */
export class GridMemory {
  private knowledge: GridKnowledge;
  private readonly recent: Observation[] = [];

  constructor(
    private readonly goal: string,
    private readonly span?: number,
  ) {
    this.knowledge = new GridKnowledge(goal);
  }

  takeIn(observation: Observation): GridKnowledge {
    if (this.span !== undefined && this.recent.push(observation) > this.span) {
      this.recent.shift();
      this.rebuild();
    } else {
      this.visit(observation);
      this.knowledge.tasks.activateAt(this.knowledge.here);
    }
    return this.knowledge;
  }

  // What made a task ready may be forgotten by now, so activations are taken as they were told.
  private rebuild(): void {
    this.knowledge = new GridKnowledge(this.goal);
    for (const name of this.recent.flatMap(({ activated = [] }) => activated))
      this.knowledge.tasks.active.add(name);
    for (const observation of this.recent) this.visit(observation);
  }

  private visit({ position, legal_moves, discovered = [] }: Observation): void {
    const legal = DIRECTIONS.reduce(
      (bits, word, index) => (legal_moves!.includes(word) ? bits | (1 << index) : bits),
      0,
    );
    this.knowledge.visit(...position!, legal, discovered);
  }
}
