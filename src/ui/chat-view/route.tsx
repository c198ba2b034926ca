import type { VNode } from "preact";
import type { Point } from "../../worlds/map.js";

/** How far from a cell's middle each line keeps, to the right of its way: so a way back shows beside the way there. */
const LANES = { model: 0, taken: 0.11, shortest: 0.3 };
/** Each stretch stops this far short of a cell's middle, which leaves room to turn. */
const CORNER = 0.3;
const STEPS_TO_AN_ARROWHEAD = 3;

export type RouteKind = keyof typeof LANES;

/** A walk over the map, with arrowheads. */
export function Route({ kind, cells }: { kind: RouteKind; cells: Point[] }): VNode {
  const stretches = cells.slice(1).flatMap(([toX, toY], index) => {
    const [x, y] = cells[index]!;
    const [dx, dy] = [toX - x, toY - y];
    // A turn or a wall leaves the cell as it was.
    if (dx === 0 && dy === 0) return [];
    return (along: number, aside = 0): string => {
      const right = LANES[kind] + aside;
      return `${x + dx * along + dy * right} ${-(y + dy * along - dx * right)}`;
    };
  });
  const line = stretches.map((at) => `${at(CORNER)} ${at(1 - CORNER)}`).join(" ");
  const heads = stretches
    .filter((_, index) => index % STEPS_TO_AN_ARROWHEAD === 0)
    .map((at) => `M${at(0.38, -0.12)} ${at(0.66)} ${at(0.38, 0.12)}z`);
  return (
    <g class={`route ${kind}-route`}>
      <polyline points={line} />
      {kind !== "model" && <path d={heads.join("")} />}
    </g>
  );
}
