import type { Needs } from "./map.js";

/** All that an agent is told when it discovers a task. `needs` and `unlocks` may name undiscovered tasks. */
export interface Sighting {
  name: string;
  needs: Needs;
  unlocks: string[];
}

export interface KnownTask extends Sighting {
  /** Its number in the agent's `Knowledge`. */
  cell: number;
  state: "waiting" | "ready" | "active";
}

export const NO_NAMES: readonly string[] = Object.freeze([]);

function isMet(needs: Needs, active: ReadonlySet<string>): boolean {
  return needs.length === 0 || needs.some((group) => group.every((name) => active.has(name)));
}

/** What is active once each of `tasks` that can be has been activated. It is `before` itself if none can. */
export function activated(tasks: readonly KnownTask[], before: ReadonlySet<string>): ReadonlySet<string> {
  const ready = tasks.filter(({ name, needs }) => !before.has(name) && isMet(needs, before));
  return ready.length === 0
    ? before
    : activated(tasks, new Set([...before, ...ready.map(({ name }) => name)]));
}

/** What an agent knows of the task graph. */
export class TaskKnowledge {
  /** In order of discovery. */
  readonly found = new Map<string, KnownTask>();
  /** In order of activation. */
  readonly active = new Set<string>();
  /** The ready tasks of each cell that has any. */
  readonly readyByCell = new Map<number, KnownTask[]>();
  /** The goal's cell while the goal is ready, else -1. */
  readyGoalCell = -1;

  constructor(readonly goal: string) {}

  get ready(): KnownTask[] {
    return [...this.found.values()].filter((task) => task.state === "ready");
  }

  hasReadyAt(cell: number): boolean {
    return this.readyByCell.size > 0 && this.readyByCell.has(cell);
  }

  /** Whether the tasks found can activate the goal among themselves. */
  suffice(): boolean {
    return this.found.has(this.goal) && activated([...this.found.values()], this.active).has(this.goal);
  }

  discover({ name, needs, unlocks }: Sighting, cell: number): void {
    const task: KnownTask = {
      name,
      needs,
      unlocks,
      cell,
      state: this.active.has(name) ? "active" : "waiting",
    };
    this.found.set(name, task);
    this.promote(task);
  }

  /** Activates what standing on a cell activates, tasks that become ready by it included. */
  activateAt(cell: number): readonly string[] {
    if (!this.hasReadyAt(cell)) return NO_NAMES;
    const names: string[] = [];
    // The list grows while it is walked when one task readies another on the same cell.
    for (const task of this.readyByCell.get(cell)!) {
      task.state = "active";
      this.active.add(task.name);
      names.push(task.name);
      for (const name of task.unlocks) this.promote(this.found.get(name));
    }
    this.readyByCell.delete(cell);
    if (this.readyGoalCell === cell) this.readyGoalCell = -1;
    return names;
  }

  private promote(task: KnownTask | undefined): void {
    if (task?.state !== "waiting" || !isMet(task.needs, this.active)) return;
    task.state = "ready";
    const neighbours = this.readyByCell.get(task.cell);
    if (neighbours) neighbours.push(task);
    else this.readyByCell.set(task.cell, [task]);
    if (task.name === this.goal) this.readyGoalCell = task.cell;
  }
}
