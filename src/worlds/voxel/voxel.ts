import { NO_SIGHTINGS } from "../board.js";
import { Game, type World } from "../game.js";
import { pointKey } from "../knowledge.js";
import type { Sighting } from "../task-knowledge.js";
import { renderFrame } from "./render/frame.js";
import { HEIGHT, WIDTH } from "./render/screen.js";
import { AHEAD_X, AHEAD_Y, castRays } from "./sight.js";
import { FORWARD, type SeenCell, VOXEL_ACTIONS, VoxelKnowledge } from "./voxel-knowledge.js";

/** The first-person rules: the agent turns or walks ahead, and knows each cell that a ray has reached. */
class VoxelGame extends Game<VoxelKnowledge> {
  protected move(action: number): boolean {
    if (action === FORWARD) {
      const x = this.x + AHEAD_X[this.heading]!;
      const y = this.y + AHEAD_Y[this.heading]!;
      if (!this.board.isOpen(x, y)) return false;
      [this.x, this.y] = [x, y];
    }
    // The cell ahead is always in view, so knowledge already has the pose that any valid action leads to.
    this.knowledge.here = this.knowledge.next[this.knowledge.here * VOXEL_ACTIONS.length + action]!;
    this.heading = this.knowledge.here & 3;
    return true;
  }

  protected look(): readonly Sighting[] | undefined {
    const { board, knowledge } = this;
    if (this.steps > 0 && knowledge.isFrontier[knowledge.here] === 0) return undefined;
    const seen = new Map<number, SeenCell>();
    castRays(this.x, this.y, this.heading, (mapX, mapY) => {
      const [x, y] = [mapX - board.start[0], mapY - board.start[1]];
      const isOpen = board.isOpen(mapX, mapY);
      if (!knowledge.isKnown(x, y)) {
        seen.set(pointKey(x, y), { x, y, isOpen, tasks: isOpen ? board.tasksAt(mapX, mapY) : NO_SIGHTINGS });
      }
      return isOpen;
    });
    const cells = [...seen.values()];
    knowledge.see(cells);
    return cells.flatMap((cell) => cell.tasks);
  }
}

export const VOXEL: World = {
  name: "voxel",
  actions: VOXEL_ACTIONS,
  letters: "FLR",
  arrowKeys: { up: "forward", left: "turn_left", right: "turn_right" },
  hasHeading: true,
  // Turns cost steps too.
  budgetMultiple: 2,
  defaults: { suite: "crafting", memory: "none" },
  wording: {
    rules:
      "You walk a block world, one cell at a time, and see it in first person: each reply has a picture. " +
      "forward walks one cell ahead; turn_left and turn_right turn 90 degrees on the spot. " +
      "You see up to 4 cells ahead. Each outlined floor square is a cell, and tall earth blocks are walls. " +
      "Your own cell is the strip just above the bar; floor to its left or right is an opening beside you. " +
      "A task is a low, labelled block on a marked floor: you can walk onto it, and seeing it discovers it.",
    batchStop: "on seeing anything new",
    coordinates: "Cells count from your start at 0,0, where you faced +y.",
    knownCell: "seen",
    mapKey: ". open; ? open, with more to see from it",
  },
  originOn: (board) => board.start,
  picture: renderFrame,
  pictureSize: { width: WIDTH, height: HEIGHT },
  start: (board, budget) => new VoxelGame(VOXEL, board, budget, new VoxelKnowledge(board.goal)),
};
