import seedrandom from "seedrandom";
import { DIRECTIONS, DX, DY } from "../src/worlds/grid/grid-knowledge.js";
import { type ForageMap, isOpenAt } from "../src/worlds/map.js";

/** Random legal moves, as letters. They are the scorer's worst case: few are progress, so most need a search. */
export function randomWalk(
  { rows, start }: Pick<ForageMap, "rows" | "start">,
  steps: number,
  seed: string,
): string {
  const random = seedrandom(seed);
  let [x, y] = start;
  let letters = "";
  while (letters.length < steps) {
    const direction = Math.floor(random() * 4);
    if (!isOpenAt(rows, x + DX[direction]!, y + DY[direction]!)) continue;
    [x, y] = [x + DX[direction]!, y + DY[direction]!];
    letters += "UDLR"[direction];
  }
  return letters;
}

export function wordsOf(letters: string): string[] {
  return Array.from(letters, (letter) => DIRECTIONS["UDLR".indexOf(letter)]!);
}
