import { createHash } from "node:crypto";

const FIRST_SLOTS = 16;
const MOST_FULL = 0.75;

/**
 * A set of strings in about eight bytes each. It never misses one that it holds, and claims one that it
 * does not about once in thirty million. One hash finds a slot and another fills it, so a table cannot be
 * spread over a larger one: when it is full, the next is added beside it.
 */
export class Fingerprints {
  private readonly tables: Uint32Array[] = [];
  private room = 0;

  get bytes(): number {
    return this.tables.reduce((sum, table) => sum + table.byteLength, 0);
  }

  add(text: string): void {
    if (this.room === 0) {
      const slots = FIRST_SLOTS << this.tables.length;
      this.tables.push(new Uint32Array(slots));
      this.room = slots * MOST_FULL;
    }
    const [start, mark] = hashesOf(text);
    const table = this.tables.at(-1)!;
    table[slotIn(table, start, mark)] = mark;
    this.room -= 1;
  }

  mayHave(text: string): boolean {
    const [start, mark] = hashesOf(text);
    return this.tables.some((table) => table[slotIn(table, start, mark)] === mark);
  }
}

/** The slot that holds the mark, or else the empty one where it would go. */
function slotIn(table: Uint32Array, start: number, mark: number): number {
  let slot = start % table.length;
  while (table[slot] !== 0 && table[slot] !== mark) slot = (slot + 1) % table.length;
  return slot;
}

function hashesOf(text: string): [start: number, mark: number] {
  const bytes = createHash("sha256").update(text).digest();
  return [bytes.readUInt32LE(0), bytes.readUInt32LE(4) || 1];
}
