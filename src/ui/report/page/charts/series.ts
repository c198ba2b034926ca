import { symbol, symbolsFill } from "d3-shape";

const COLOURS = 8;
const SWATCH_AREA = 80;

// Eight colours and seven shapes repeat only after 56 groups, and neither is needed to tell neighbours apart.
export function colourOf(group: number): string {
  return `var(--series-${group % COLOURS})`;
}

export function symbolOf(group: number): (typeof symbolsFill)[number] {
  return symbolsFill[group % symbolsFill.length]!;
}

export function symbolPath(group: number): string {
  return symbol(symbolOf(group), SWATCH_AREA)()!;
}
