import { dot, gridY, line, type Markish, rect, ruleX, ruleY, text } from "@observablehq/plot";
import { groupBy } from "../../../../common/group-by.js";
import { percent } from "../../../../evaluate/format/wording.js";
import type { Fit } from "../../../../evaluate/stats/fits.js";
import type { Interval } from "../../../../evaluate/stats/intervals.js";
import { type ChartFrame, draw, percentTick } from "./chart.js";
import { placeLabels } from "./point-labels.js";
import { AS_SIGNS, colourOf, type Series } from "./series.js";
import { textWidth } from "./text.js";

/** The axis reaches this factor past the outermost points. An interval that goes further is cut. */
const REACH = 1.6;
const SHARES = [0, 0.2, 0.4, 0.6, 0.8, 1];
/** So few points, with names of at most this share of the width, are named where they stand. */
const NAMED = { points: 8, width: 0.25 };
/** Points that coincide share a label. */
const TAGS_IN_A_LABEL = 7;

export interface ScatterPoint {
  group: Series;
  /** "3", or "P3" for a published result. */
  tag: string;
  name: string;
  success: number;
  /** Null where it is N/A or unknown. */
  x: number | null;
  intervals?: { success: Interval | null; x?: Interval | null };
}

export interface Axis {
  label: string;
  /** What to call an `x` of null. */
  missing: string;
  /** The largest value that can be. */
  most?: number;
  tick(value: number): string;
  format(value: number): string;
}

/** Success against something on a logarithmic axis. Zero and null have no logarithm, and get a strip each. */
export interface Scatter {
  points: readonly ScatterPoint[];
  axis: Axis;
  fit: Fit | null;
}

export function describePoint({ success, x }: ScatterPoint, axis: Axis): string {
  return `${percent(success)} at ${x === null ? axis.missing : axis.format(x)}`;
}

/** What the marks that this chart happens to have mean. */
export function scatterNotes({ points, axis }: Scatter): string[] {
  const domain = domainOf(points, axis);
  const apart = stripsOf(points).map((strip) => (strip === null ? axis.missing : "zero"));
  return [
    "Bars are 95% intervals.",
    points.some((point) => cutsOf(point, domain).length > 0) && "An arrowhead marks one that the axis cuts.",
    apart.length > 0 && `Points at ${apart.join(" or ")} stand off the log scale, at the left.`,
    points.some(({ intervals }) => intervals?.x && intervals.x[1] <= domain[0]) &&
      "An interval that ends before the scale begins is not drawn.",
  ].filter((note) => note !== false);
}

export function drawScatter({ points, axis, fit }: Scatter, frame: ChartFrame): SVGSVGElement {
  const { type } = frame;
  const margins = {
    marginLeft: 3.8 * type,
    marginRight: 1.5 * type,
    marginTop: 1.6 * type,
    marginBottom: 3.6 * type,
  };
  // Both scales are in pixels, which labels are placed in and a broken axis needs.
  const width = frame.width - margins.marginLeft - margins.marginRight;
  const height = Math.max(240, Math.round(width * 0.55));
  const strips = stripsOf(points);
  const stripWidth = Math.max(4.5 * type, width / 12);
  const start = strips.length * stripWidth;
  const domain = domainOf(points, axis);
  const across = (x: number | null): number => {
    if (!x) return (strips.indexOf(x as 0 | null) + 0.5) * stripWidth;
    const share = Math.log(x / domain[0]) / Math.log(domain[1] / domain[0]);
    return start + (width - start) * Math.max(0, Math.min(share, 1));
  };
  const up = (share: number): number => 1.2 * type + share * (height - 3.6 * type);

  const ticks = new Map([
    ...strips.map((strip) => [across(strip), strip === null ? axis.missing : axis.tick(0)] as const),
    ...logTicks(domain, (width - start) / (5.5 * type))
      .filter((tick) => start === 0 || across(tick) > start + 1.5 * type)
      .map((tick) => [across(tick), axis.tick(tick)] as const),
  ]);
  const isNamed =
    points.length <= NAMED.points && points.every(({ name }) => textWidth(name, type) < width * NAMED.width);
  const at = { x: (point: ScatterPoint) => across(point.x), y: (point: ScatterPoint) => up(point.success) };
  const spots = groupBy(points, (point) =>
    isNamed ? point : `${at.x(point).toFixed()} ${at.y(point).toFixed()}`,
  );
  const labels = placeLabels(
    spots.flatMap((same) =>
      groupBy(same, (point) => Math.floor(same.indexOf(point) / TAGS_IN_A_LABEL)).map((some) => ({
        x: at.x(same[0]!),
        y: at.y(same[0]!),
        text: some.map(({ tag, name }) => (isNamed ? `${tag}. ${name}` : tag)).join(", "),
      })),
    ),
    { width, height },
    type * 0.9,
  );
  const whisker = {
    stroke: ({ group }: ScatterPoint) => colourOf(group),
    strokeOpacity: 0.45,
    strokeWidth: 1.5,
  };
  const arrowheads = points.flatMap((point) =>
    cutsOf(point, domain).map((side) => {
      const [x, y, back] = [across(domain[side]), at.y(point), (side ? -0.45 : 0.45) * type];
      const corners = [-1, 0, 1].map((edge) => [x + Math.abs(edge) * back, y + edge * 0.3 * type]);
      return line(corners, {
        stroke: colourOf(point.group),
        strokeWidth: 1.5,
        ariaLabel: () => "cut interval",
      });
    }),
  );

  return draw(frame, {
    ...margins,
    height: height + margins.marginTop + margins.marginBottom,
    x: {
      domain: [0, width],
      ticks: [...ticks.keys()],
      tickFormat: (pixel: number) => ticks.get(pixel),
      label: `${axis.label} (log scale)`,
      labelAnchor: "center",
      labelOffset: margins.marginBottom - 4,
    },
    y: {
      domain: [0, height],
      ticks: SHARES.map(up),
      tickFormat: (_: number, index: number) => percentTick(SHARES[index]!),
      label: "Success",
    },
    marks: [
      gridY(SHARES.map(up)),
      ruleX(
        strips.map((_, index) => (index + 1) * stripWidth),
        { strokeOpacity: 0.35, strokeDasharray: "2 3" },
      ),
      fit && fitLine(fit, points, across, up),
      ruleX(
        points.filter(({ intervals }) => intervals?.success),
        {
          ...whisker,
          x: at.x,
          y1: ({ intervals }) => up(intervals.success[0]),
          y2: ({ intervals }) => up(intervals.success[1]),
        },
      ),
      ruleY(
        points.filter(({ intervals }) => intervals?.x && intervals.x[1] > domain[0]),
        {
          ...whisker,
          y: at.y,
          x1: ({ intervals }) => across(intervals.x[0]),
          x2: ({ intervals }) => across(intervals.x[1]),
        },
      ),
      ...arrowheads,
      // It fades the bars under a label.
      rect(labels, {
        x1: (box) => box.x - box.width / 2,
        x2: (box) => box.x + box.width / 2,
        y1: (box) => box.y - box.height / 2,
        y2: (box) => box.y + box.height / 2,
        fill: "var(--card)",
        fillOpacity: 0.75,
      }),
      line(
        labels.flatMap(({ leader = [] }, z) => leader.map((end) => ({ ...end, z }))),
        { x: "x", y: "y", z: "z", strokeWidth: 0.6 },
      ),
      // The best is drawn last, and so on top.
      dot(points.toReversed(), {
        ...at,
        r: type * 0.38,
        ...AS_SIGNS,
        title: (point) => `${point.tag}. ${point.name}\n${describePoint(point, axis)}`,
      }),
      text(labels, { x: "x", y: "y", text: "text", fontSize: type * 0.9, ariaDescription: "point labels" }),
    ],
  });
}

function stripsOf(points: readonly ScatterPoint[]): (0 | null)[] {
  return ([null, 0] as const).filter((strip) => points.some(({ x }) => x === strip));
}

function domainOf(points: readonly ScatterPoint[], { most = Infinity }: Axis): Interval {
  const xs = points.flatMap(({ x }) => x || []);
  if (xs.length === 0) return [0.001, 1];
  return [Math.min(...xs) / REACH, Math.min(Math.max(...xs) * REACH, most)];
}

/** The ends of its interval, 0 for low and 1 for high, that lie past the axis. */
function cutsOf({ intervals }: ScatterPoint, [least, most]: Interval): (0 | 1)[] {
  const [low = least, high = most] = intervals?.x ?? [];
  return ([0, 1] as const).filter((side) => (side ? high > most : low > 0 && low < least));
}

/** Over the groups that it was fitted to, and no further than success can go. */
function fitLine(
  { slope, intercept }: Fit,
  points: readonly ScatterPoint[],
  across: (x: number) => number,
  up: (share: number) => number,
): Markish {
  const xs = points.flatMap(({ x, group }) => (x && group !== undefined ? x : []));
  const ends = [Math.min(...xs), Math.max(...xs)].map((x) => {
    const success = intercept + slope * Math.log10(x);
    const share = Math.max(0, Math.min(success, 1));
    return [across(share === success ? x : 10 ** ((share - intercept) / slope)), up(share)];
  });
  return line(ends, { strokeDasharray: "6 4", strokeOpacity: 0.6 });
}

/** Round values, as many as fit. */
function logTicks([low, high]: Interval, most: number): number[] {
  const within = (steps: number[], stride = 1): number[] => {
    const ticks: number[] = [];
    for (let power = Math.floor(Math.log10(high)); 10 ** (power + 1) >= low; power -= stride) {
      ticks.push(...steps.map((step) => step * 10 ** power));
    }
    return ticks.filter((tick) => tick >= low && tick <= high);
  };
  const choices = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((steps) => within(steps));
  return choices.find(({ length }) => length <= Math.max(most, 2)) ?? within([1], 2);
}
