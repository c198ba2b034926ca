import { byText, printable } from "../../../../common/text.js";
import { Referee } from "../../../../metric/referee.js";
import type { Verdict } from "../../../../metric/verdict.js";
import { parseActions } from "../../../../suite/actions.js";
import { Board } from "../../../../worlds/board.js";
import type { Game, World } from "../../../../worlds/game.js";
import { WORLDS } from "../../../../worlds/registry.js";
import type { KnownTask } from "../../../../worlds/task-knowledge.js";
import type { EpisodeEntry, Recordings } from "../../data.js";

export type Pose = Pick<Game, "x" | "y" | "heading">;
type TaskState = KnownTask["state"] | "unseen";

export const TASK_WORDS: Record<TaskState, string> = {
  unseen: "not found yet",
  waiting: "found, but waiting for others",
  ready: "ready",
  active: "done",
};

export function stateOfTask({ knowledge }: Game, name: string): TaskState {
  return knowledge.tasks.found.get(name)?.state ?? "unseen";
}

/** An episode, played again by the engine that scored it. */
export class Reel {
  readonly map: Recordings["maps"][number];
  readonly world: World;
  /** In the order of their numbers on the map. */
  readonly taskNames: string[];
  readonly verdicts: Verdict[] = [];
  /** At the start, and after each step. */
  readonly poses: Pose[] = [];
  /** What each step found and did, in words. */
  readonly events: string[] = [];
  private readonly actions: number[];
  private game: Game;

  constructor(
    readonly entry: EpisodeEntry,
    { map, world, actions }: Recordings["plays"][number],
    maps: Recordings["maps"],
  ) {
    this.map = maps[map]!;
    this.world = WORLDS[world];
    this.taskNames = Object.keys(this.map.tasks).sort(byText);
    this.actions = parseActions(this.world, actions);
    this.game = this.world.start(new Board(this.map), entry.action_budget);
    const referee = new Referee(this.game);
    this.note(this.game.opening);
    for (const action of this.actions) {
      const { outcome, verdict } = referee.explainStep(action);
      this.verdicts.push(verdict);
      this.note(outcome);
    }
  }

  /** The game after so many steps, or at its end. The next call changes it. */
  gameAt(step: number): Game {
    if (step < this.game.steps) this.game = this.world.start(this.game.board, this.game.budget);
    while (this.game.steps < Math.min(step, this.actions.length))
      this.game.step(this.actions[this.game.steps]!);
    return this.game;
  }

  private note({ discovered, activated }: Game["opening"]): void {
    const { x, y, heading } = this.game;
    this.poses.push({ x, y, heading });
    const tell = (verb: string, names: readonly string[]): string =>
      names.length > 0 ? `${verb} ${printable(names.join(", "))}. ` : "";
    this.events.push(
      tell(
        "Found",
        discovered.map(({ name }) => name),
      ) + tell("Activated", activated),
    );
  }
}
