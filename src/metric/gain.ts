import { type Knowledge, NOWHERE } from "../worlds/knowledge.js";

const REACHED = 0x80;

// A search never yields, so all episodes share these. `marks[place + 1]` holds the first moves that lead
// to a place, or 0 until it is reached. Slot 0 is NOWHERE's, and always counts as reached.
let marks = new Uint8Array(0);
let queue = new Int32Array(0);
const taskCells: number[] = [];

/**
 * Which of the `asked` actions (a bit each) end strictly closer to at least one target.
 *
 * An action does so exactly when it begins a shortest path to that target. So one breadth-first search
 * from the agent, which carries to each place the first moves of its shortest paths, answers for every
 * action and every target. It stops as soon as no path that is left could change the answer.
 */
export function gainingActions(
  { next, isFrontier, here, topology, tasks }: Knowledge,
  asked: number,
): number {
  if (isFrontier.length >= marks.length) {
    marks = new Uint8Array(isFrontier.length * 2 + 256).fill(REACHED, 0, 1);
    queue = new Int32Array(marks.length);
  }
  const mark = marks;
  const line = queue;
  const actionCount = topology.reverse.length;
  const onlyGoal = tasks.readyGoalCell >= 0;
  let tasksLeft = 0;
  if (onlyGoal) taskCells[tasksLeft++] = tasks.readyGoalCell;
  else if (tasks.readyByCell.size > 0)
    for (const cell of tasks.readyByCell.keys()) taskCells[tasksLeft++] = cell;

  let tail = 0;
  mark[here + 1] = REACHED;
  for (let action = 0; action < actionCount; action++) {
    const to = next[here * actionCount + action]!;
    if (to === NOWHERE) continue;
    mark[to + 1] = 1 << action;
    line[tail++] = to;
  }

  let gaining = 0;
  for (let head = 0; ; ) {
    let alive = 0;
    let toFrontier = 0;
    for (let index = head; index < tail; index++) {
      const place = line[index]!;
      alive |= mark[place + 1]!;
      toFrontier |= mark[place + 1]! * isFrontier[place]!;
    }
    if (!onlyGoal) gaining |= toFrontier;
    // A task's cell is as near as the nearest of its places, so only the first layer to reach it counts.
    for (let index = tasksLeft - 1; index >= 0; index--) {
      const moves = firstMovesTo(taskCells[index]!, topology.placeBits);
      if (moves === 0) continue;
      gaining |= moves;
      taskCells[index] = taskCells[--tasksLeft]!;
    }
    if ((asked & alive & ~gaining) === 0 || (onlyGoal && tasksLeft === 0)) break;

    // With no odd cycle, every action flips a parity, as on a chessboard, so it leads into the next layer or
    // a finished one, where a stray mark does no harm. That leaves this loop no branch to mispredict.
    for (const layerEnd = tail; head < layerEnd; head++) {
      const from = line[head]!;
      const moves = mark[from + 1]!;
      for (let slot = from * actionCount, end = slot + actionCount; slot < end; slot++) {
        const to = next[slot]!;
        const before = mark[to + 1]!;
        mark[to + 1] = before | moves;
        line[tail] = to;
        tail += (before - 1) >>> 31;
      }
    }
  }

  mark[here + 1] = 0;
  for (let index = 0; index < tail; index++) mark[line[index]! + 1] = 0;
  return gaining & asked;
}

function firstMovesTo(cell: number, placeBits: number): number {
  let moves = 0;
  for (let place = cell << placeBits; place < (cell + 1) << placeBits; place++) moves |= marks[place + 1]!;
  return moves;
}
