import { Game, type World } from "./game.js";
import { DIRECTIONS, DX, DY, GridKnowledge } from "./grid-knowledge.js";
import type { Sighting } from "./task-knowledge.js";

/** The grid's rules: standing on a cell shows its tasks and which of its neighbours are open. */
export class GridGame extends Game<GridKnowledge> {
  /** A bit for each direction in which there is no wall. */
  get legalMoves(): number {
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
  budgetMultiple: 1,
  start: (board, budget) => new GridGame(GRID, board, budget, new GridKnowledge(board.goal)),
};
