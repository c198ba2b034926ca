import { Game, type World, wordsOf } from "../game.js";
import type { Point } from "../map.js";
import type { Sighting } from "../task-knowledge.js";
import { DIRECTIONS, DX, DY, GridKnowledge } from "./grid-knowledge.js";

/** The grid's rules: standing on a cell shows its tasks and which of its neighbours are open. */
class GridGame extends Game<GridKnowledge> {
  override whereabouts(): { position: Point; legal_moves: string[] } {
    return { position: [this.x, this.y], legal_moves: wordsOf(this.world, this.legalMoves) };
  }

  /** A bit for each direction in which there is no wall. */
  private get legalMoves(): number {
    let moves = 0;
    for (let direction = 0; direction < 4; direction++) {
      if (this.board.isOpen(this.x + DX[direction]!, this.y + DY[direction]!)) moves |= 1 << direction;
    }
    return moves;
  }

  protected move(direction: number): boolean {
    const x = this.x + DX[direction]!;
    const y = this.y + DY[direction]!;
    if (!this.board.isOpen(x, y)) return false;
    this.x = x;
    this.y = y;
    this.knowledge.here = this.knowledge.next[this.knowledge.here * 4 + direction]!;
    return true;
  }

  protected look(): readonly Sighting[] | undefined {
    if (this.steps > 0 && this.knowledge.isVisited(this.knowledge.here)) return undefined;
    const discovered = this.board.tasksAt(this.x, this.y);
    this.knowledge.visit(this.x, this.y, this.legalMoves, discovered);
    return discovered;
  }
}

export const GRID: World = {
  name: "grid",
  actions: DIRECTIONS,
  letters: "UDLR",
  arrowKeys: { up: "up", down: "down", left: "left", right: "right" },
  hasHeading: false,
  budgetMultiple: 1,
  defaults: { suite: "quick", memory: "probe" },
  wording: {
    rules:
      "You stand in a grid of hidden cells and see only your own: its position [x,y] and its legal_moves. " +
      "up is y+1, down is y-1, left is x-1, right is x+1. Stepping on a task's cell discovers it.",
    batchStop: "on discovering a task",
    knownCell: "visited",
    mapKey: ". visited; ? open, not yet visited",
  },
  originOn: () => [0, 0],
  start: (board, budget) => new GridGame(GRID, board, budget, new GridKnowledge(board.goal)),
};
