import { type Knowledge, NOWHERE } from "./knowledge.js";

/** How a searcher may differ from the metric, which walks every edge between known places. */
export interface SearchRules {
  /** The actions in the order in which they are tried, which decides between equal routes. */
  order: readonly number[];
  /** Whether an edge between two frontier places is unknown to it. */
  needsVisitedEnd: boolean;
}

const AS_THE_METRIC: SearchRules = { order: [0, 1, 2, 3], needsVisitedEnd: false };

/**
 * Shortest routes from one place over what is known. It is breadth first and lazy: it spreads only as far
 * as a question needs. `from` begins again in the same memory, so keep one for many searches.
 */
export class Search {
  private knowledge!: Knowledge;
  private rules = AS_THE_METRIC;
  /** The places reached, nearest first. Those before `head` have been spread from. */
  private places = new Int32Array(0);
  private head = 0;
  private tail = 0;
  /** By place: its distance or -1, the place before it, the action from there, and its first moves. */
  private distances = new Int32Array(0);
  private parents = new Int32Array(0);
  private lastActions = new Uint8Array(0);
  private firstMoves = new Uint8Array(0);

  /** Knowledge must not grow while the answers are read. */
  from(knowledge: Knowledge, start: number, rules = AS_THE_METRIC): this {
    for (let index = 0; index < this.tail; index++) this.distances[this.places[index]!] = -1;
    if (knowledge.isFrontier.length > this.places.length) {
      const size = knowledge.isFrontier.length * 2;
      this.places = new Int32Array(size);
      this.distances = new Int32Array(size).fill(-1);
      this.parents = new Int32Array(size);
      this.lastActions = new Uint8Array(size);
      this.firstMoves = new Uint8Array(size);
    }
    this.knowledge = knowledge;
    this.rules = rules;
    this.places[0] = start;
    this.distances[start] = 0;
    this.firstMoves[start] = 0;
    this.head = 0;
    this.tail = 1;
    return this;
  }

  /** The nth nearest place, the start being 0, or `NOWHERE` past the last. */
  nth(index: number): number {
    while (index >= this.tail && this.head < this.tail) this.spread();
    return index < this.tail ? this.places[index]! : NOWHERE;
  }

  /** -1 if no known way leads there. */
  distanceTo(place: number): number {
    while (this.distances[place]! < 0 && this.head < this.tail) this.spread();
    return this.distances[place]!;
  }

  /** The actions that begin a shortest route to a place, a bit each. */
  firstMovesTo(place: number): number {
    return this.distanceTo(place) < 0 ? 0 : this.firstMoves[place]!;
  }

  /** The actions of the first shortest route to a place that can be reached. */
  actionsTo(place: number): number[] {
    const actions: number[] = [];
    for (let at = place, left = this.distanceTo(place); left > 0; at = this.parents[at]!, left--)
      actions.push(this.lastActions[at]!);
    return actions.reverse();
  }

  /** A whole layer at a time, so that a place has all its first moves as soon as it has any. */
  private spread(): void {
    const { next, isFrontier, topology } = this.knowledge;
    const { places, distances, parents, lastActions, firstMoves } = this;
    const { order, needsVisitedEnd } = this.rules;
    const actionCount = topology.reverse.length;
    const layerEnd = this.tail;
    const distance = distances[places[this.head]!]! + 1;
    let tail = layerEnd;
    for (let index = this.head; index < layerEnd; index++) {
      const from = places[index]!;
      for (let turn = 0; turn < actionCount; turn++) {
        const action = order[turn]!;
        const to = next[from * actionCount + action]!;
        if (to === NOWHERE || (needsVisitedEnd && isFrontier[from] && isFrontier[to])) continue;
        const moves = distance === 1 ? 1 << action : firstMoves[from]!;
        if (distances[to]! < 0) {
          distances[to] = distance;
          parents[to] = from;
          lastActions[to] = action;
          firstMoves[to] = moves;
          places[tail++] = to;
        } else if (distances[to] === distance) firstMoves[to]! |= moves;
      }
    }
    this.head = layerEnd;
    this.tail = tail;
  }
}
