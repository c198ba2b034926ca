import { dot, gridY, line, type Markish, type PlotOptions, ruleX, ruleY, text } from "@observablehq/plot";
import { percent } from "../../../../evaluate/format/wording.js";
import type { Fit } from "../../../../evaluate/stats/fits.js";
import type { Interval } from "../../../../evaluate/stats/intervals.js";
import type { RankedGroup } from "../../data.js";
import { colourOf, symbolOf } from "./series.js";

/** With more points than this, intervals hide more than they show. */
const MOST_WITH_INTERVALS = 40;
const LABEL_ROOM = { x: 20, y: 12 };

export interface Point {
  rank: number;
  group: RankedGroup;
  x: number;
  interval?: Interval;
}

interface Axis {
  label: string;
  format(value: number): string;
}

/** Success against something on a logarithmic axis. */
export function successAgainst(
  points: readonly Point[],
  axis: Axis,
  fit: Fit | null,
  width: number,
): PlotOptions {
  const xs = points.map(({ x }) => x);
  const [least, most] = [Math.min(...xs), Math.max(...xs)];
  const domain = [least / 1.6, most * 1.6] as const;
  const clamp = (value: number): number => Math.max(domain[0], Math.min(value, domain[1]));
  const y = ({ group }: Point): number => group.success!;
  const colour = ({ rank }: Point): string => colourOf(rank);
  const whisker = { stroke: colour, strokeOpacity: 0.45, strokeWidth: 1.5 };
  const whiskered = points.length > MOST_WITH_INTERVALS ? [] : points;
  const height = Math.min(340, Math.max(260, width * 0.62));
  const across = (width - 60) / Math.log(domain[1] / domain[0]);
  const marks: Markish[] = [
    gridY({ ticks: 5 }),
    fit && fitLine(fit, least, most),
    ruleX(whiskered, {
      ...whisker,
      x: "x",
      y1: ({ group }) => group.intervals.success[0],
      y2: ({ group }) => group.intervals.success[1],
    }),
    ruleY(
      whiskered.filter(({ interval }) => interval),
      {
        ...whisker,
        y,
        x1: ({ interval }) => clamp(interval[0]),
        x2: ({ interval }) => clamp(interval[1]),
      },
    ),
    dot(points, {
      x: "x",
      y,
      r: 5.5,
      fill: colour,
      symbol: ({ rank }: Point) => symbolOf(rank),
      title: (point) =>
        `${point.rank + 1}. ${point.group.label}\n${percent(y(point))} at ${axis.format(point.x)}`,
    }),
    text(labelsOf(points, across, height - 65), {
      x: "x",
      y,
      text: "text",
      textAnchor: "start",
      dx: 6,
      dy: -9,
    }),
  ];
  return {
    height,
    marginLeft: 44,
    marginTop: 28,
    marginBottom: 42,
    x: { type: "log", domain, ...logTicks(domain, width, axis), label: axis.label, labelAnchor: "center" },
    y: { domain: [0, 1], ticks: 5, tickFormat: ".0%", label: "Success", inset: 6 },
    color: { type: "identity" },
    marks,
  };
}

function fitLine({ slope, intercept }: Fit, least: number, most: number): Markish {
  const success = (x: number): number => intercept + slope * Math.log10(x);
  const ends = [least, most].map((x) => {
    const y = Math.max(0, Math.min(success(x), 1));
    return [y === success(x) ? x : 10 ** ((y - intercept) / slope), y];
  });
  return line(ends, { strokeDasharray: "6 4", strokeOpacity: 0.6 });
}

/** Round values, as many as fit. */
function logTicks([low, high]: readonly [number, number], width: number, { format }: Axis): PlotOptions["x"] {
  const within = (steps: number[]): number[] => {
    const ticks: number[] = [];
    for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
      ticks.push(...steps.map((step) => step * 10 ** power));
    }
    return ticks.filter((tick) => tick >= low && tick <= high);
  };
  const ticks = [within([1, 1.5, 2, 3, 5, 7]), within([1, 2, 5]), within([1, 3])];
  return { ticks: ticks.find(({ length }) => length <= width / 65) ?? within([1]), tickFormat: format };
}

/** Points that lie too close together to be numbered apart share a label. */
function labelsOf(
  points: readonly Point[],
  pixelsAcross: number,
  pixelsUp: number,
): (Point & { text: string })[] {
  const clusters: Point[][] = [];
  for (const point of points) {
    const near = clusters.find(
      ([first]) =>
        Math.abs(Math.log(first!.x / point.x)) * pixelsAcross < LABEL_ROOM.x &&
        Math.abs(first!.group.success! - point.group.success!) * pixelsUp < LABEL_ROOM.y,
    );
    if (near) near.push(point);
    else clusters.push([point]);
  }
  return clusters.map((cluster) => {
    const ranks = cluster.map(({ rank }) => rank + 1);
    return { ...cluster[0]!, text: ranks.length > 2 ? `${ranks[0]}…` : ranks.join(",") };
  });
}
