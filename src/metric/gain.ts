import { type Knowledge, NOWHERE } from "../world/knowledge.js";

// A search never yields, so all episodes share one set of arrays. `reachedIn` holds the number of the
// search that last reached each place, which spares clearing them.
let search = 0;
let reachedIn = new Int32Array(0);
let depthOf = new Int32Array(0);
let firstMovesOf = new Uint8Array(0);
let queue = new Int32Array(0);

function beginSearch(places: number): void {
  if (places > queue.length || search === 0x7fffffff) {
    reachedIn = new Int32Array(places * 2);
    depthOf = new Int32Array(places * 2);
    firstMovesOf = new Uint8Array(places * 2);
    queue = new Int32Array(places * 2);
    search = 0;
  }
  search += 1;
}

/**
 * Which of the `asked` actions (a bit each) end strictly closer to at least one target.
 *
 * An action does so exactly when it begins a shortest path to that target. So one breadth-first search
 * from the agent, which carries to each place the first moves of its shortest paths, answers for every
 * action and every target. It stops as soon as no path that is left could change the answer.
 */
export function gainingActions(knowledge: Knowledge, asked: number): number {
  const { next, isFrontier, here } = knowledge;
  const { placeBits, reverse } = knowledge.topology;
  const { readyGoalCell, readyByCell } = knowledge.tasks;
  const actionCount = reverse.length;
  const anyReady = readyByCell.size > 0;
  beginSearch(isFrontier.length);
  const [reached, depths, firstMoves, line, stamp] = [reachedIn, depthOf, firstMovesOf, queue, search];

  reached[here] = stamp;
  depths[here] = 0;
  line[0] = here;
  let gaining = 0;
  for (let depth = 1, head = 0, tail = 1; ; depth++) {
    let alive = 0;
    for (const layerEnd = tail; head < layerEnd; head++) {
      const from = line[head]!;
      for (let action = 0; action < actionCount; action++) {
        const to = next[from * actionCount + action]!;
        if (to === NOWHERE) continue;
        const moves = depth === 1 ? 1 << action : firstMoves[from]!;
        if (reached[to] !== stamp) {
          reached[to] = stamp;
          depths[to] = depth;
          firstMoves[to] = moves;
          line[tail++] = to;
        } else if (depths[to] === depth) firstMoves[to] = firstMoves[to]! | moves;
      }
    }
    let goalReached = false;
    for (let index = head; index < tail; index++) {
      const place = line[index]!;
      const cell = place >> placeBits;
      alive |= firstMoves[place]!;
      if (readyGoalCell >= 0) {
        if (cell !== readyGoalCell) continue;
        goalReached = true;
      } else if (isFrontier[place] === 0) {
        if (!anyReady || !readyByCell.has(cell) || reachedEarlier(cell, placeBits, depth)) continue;
      }
      gaining |= firstMoves[place]!;
    }
    if (goalReached || (asked & alive & ~gaining) === 0) return gaining & asked;
  }
}

// A task's cell is as near as the nearest of its places.
function reachedEarlier(cell: number, placeBits: number, depth: number): boolean {
  for (let place = cell << placeBits; place < (cell + 1) << placeBits; place++) {
    if (reachedIn[place] === search && depthOf[place]! < depth) return true;
  }
  return false;
}
