import seedrandom from "seedrandom";
import { digest } from "../../common/digest.js";

/** What a stream of random numbers depends on, and nothing else does. */
export type Key = readonly (string | number)[];

/** Seeded draws. They use only arithmetic that IEEE 754 fixes, so every machine draws the same. */
export class Random {
  private readonly next: () => number;

  constructor(key: Key) {
    // Hashed, since seedrandom keeps only the low byte of a character and repeats a short seed.
    this.next = seedrandom(digest(key));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** A whole number from `least` to `most`, both included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)]!;
  }

  /** An index, drawn in proportion to its weight. */
  weighted(weights: readonly number[]): number {
    let left = this.next() * weights.reduce((sum, weight) => sum + weight, 0);
    let drawn = 0;
    for (let index = 0; index < weights.length && left >= 0; index++) {
      if (weights[index]! > 0) drawn = index;
      left -= weights[index]!;
    }
    return drawn;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const order = [...items];
    for (let last = order.length - 1; last > 0; last--) {
      const other = this.between(0, last);
      [order[last], order[other]] = [order[other]!, order[last]!];
    }
    return order;
  }
}
