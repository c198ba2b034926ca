import type { Topology } from "../worlds/knowledge.js";

/**
 * The places reached since the last progress, and their stale score: the loops closed, plus each use of
 * a place or an edge after its second.
 */
export class Segment {
  stale = 0;
  private readonly arrivals: number[] = [];
  private readonly traversals: number[] = [];
  /** The distinct places in the segment, so that emptying it costs no more than filling it did. */
  private readonly places: number[] = [];

  constructor(private readonly topology: Topology) {}

  /** How much a move that is not progress would raise the stale score. */
  riseOf(from: number, action: number, to: number): number {
    if (this.places.length === 0 || to >= this.arrivals.length) return 0;
    const arrivals = this.arrivals[to]!;
    const traversals = this.traversals[this.edgeOf(from, action, to)]!;
    const closesLoop = traversals === 0 && arrivals > 0;
    return (closesLoop ? 1 : 0) + (traversals >= 2 ? 1 : 0) + (arrivals >= 2 ? 1 : 0);
  }

  extend(from: number, action: number, to: number): void {
    while (this.arrivals.length <= to) {
      this.arrivals.push(0);
      for (let slot = 0; slot < this.topology.reverse.length; slot++) this.traversals.push(0);
    }
    this.stale += this.riseOf(from, action, to);
    // The place where progress happened is not in the segment, so the first move adds no edge.
    if (this.places.length > 0) this.traversals[this.edgeOf(from, action, to)]! += 1;
    if (this.arrivals[to]!++ === 0) this.places.push(to);
  }

  empty(): void {
    const actionCount = this.topology.reverse.length;
    while (this.places.length > 0) {
      const place = this.places.pop()!;
      this.arrivals[place] = 0;
      for (let action = 0; action < actionCount; action++) this.traversals[place * actionCount + action] = 0;
    }
    this.stale = 0;
  }

  // Edges have no direction: one that can be walked both ways is counted at its lower end.
  private edgeOf(from: number, action: number, to: number): number {
    const { reverse } = this.topology;
    const back = reverse[action]!;
    return back >= 0 && to < from ? to * reverse.length + back : from * reverse.length + action;
  }
}
