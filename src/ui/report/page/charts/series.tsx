import { symbol, symbolCircle, symbolsFill } from "d3-shape";
import type { VNode } from "preact";

const COLOURS = 8;
const SIGN_AREA = 80;

/** A group's rank, or undefined for a published result, which is a grey ring. */
export type Series = number | undefined;

// Eight colours and seven shapes repeat only after 56 groups, and neither is needed to tell neighbours apart.
export function colourOf(group: Series): string {
  return group === undefined ? "var(--muted)" : `var(--series-${group % COLOURS})`;
}

function fillOf(group: Series): string {
  return group === undefined ? "var(--card)" : colourOf(group);
}

function symbolOf(group: Series): (typeof symbolsFill)[number] {
  return group === undefined ? symbolCircle : symbolsFill[group % symbolsFill.length]!;
}

type Marked = { group?: Series };

/** The options with which Plot's `dot` draws each datum as its group's sign. */
export const AS_SIGNS = {
  symbol: ({ group }: Marked) => symbolOf(group),
  fill: ({ group }: Marked) => fillOf(group),
  stroke: ({ group }: Marked) => colourOf(group),
  strokeWidth: 1.25,
};

export function Sign({ group }: Marked): VNode {
  return <path d={symbol(symbolOf(group), SIGN_AREA)()!} fill={fillOf(group)} stroke={colourOf(group)} />;
}
