import { dot, gridX, ruleX, ruleY } from "@observablehq/plot";
import { FIGURE_NAMES } from "../../../../evaluate/format/wording.js";
import { FIGURES, type Figure } from "../../../../evaluate/stats/figures.js";
import type { Interval } from "../../../../evaluate/stats/intervals.js";
import { draw, percentTick } from "./chart.js";
import { colourOf, symbolOf } from "./series.js";

const PANEL_WIDTH = 260;
const ROW_HEIGHT = 24;

export interface Estimate {
  value: number;
  interval: Interval;
}

export interface ForestRow {
  label: string;
  group: number;
  estimates: Record<Figure, Estimate | null>;
}

/** A table of figures as a picture, for saving: a panel for each figure, and a row for each group. */
export function drawForest(rows: readonly ForestRow[], domains: Record<Figure, Interval>): SVGSVGElement[] {
  const labelWidth = 16 + 7 * Math.max(...rows.map(({ label }) => label.length));
  return FIGURES.map((figure, panel) => {
    const data = rows.flatMap(({ group, estimates }, y) =>
      estimates[figure] ? [{ ...estimates[figure], group, y }] : [],
    );
    const colour = ({ group }: { group: number }): string => colourOf(group);
    const marginLeft = panel === 0 ? labelWidth : 16;
    return draw({
      width: PANEL_WIDTH + marginLeft,
      height: 50 + rows.length * ROW_HEIGHT,
      marginLeft,
      marginTop: 4,
      marginBottom: 42,
      x: {
        domain: domains[figure],
        ticks: 4,
        tickFormat: percentTick,
        label: FIGURE_NAMES[figure],
        labelAnchor: "center",
      },
      y: {
        type: "point",
        domain: [...rows.keys()],
        axis: panel === 0 && "left",
        tickFormat: (index: number) => rows[index]!.label,
        tickSize: 0,
        tickPadding: 12,
        label: null,
      },
      color: { type: "identity" },
      marks: [
        gridX({ ticks: 4 }),
        ruleX([0], { strokeOpacity: 0.5 }),
        ruleY(data, {
          y: "y",
          x1: (row) => row.interval[0],
          x2: (row) => row.interval[1],
          stroke: colour,
          strokeWidth: 2,
        }),
        dot(data, {
          x: "value",
          y: "y",
          r: 4.5,
          fill: colour,
          symbol: ({ group }: { group: number }) => symbolOf(group),
        }),
      ],
    });
  });
}
