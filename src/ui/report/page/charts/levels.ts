import { dot, gridY, line, type PlotOptions, ruleX, ruleY } from "@observablehq/plot";
import { FIGURE_NAMES, percent, range } from "../../../../evaluate/format/wording.js";
import type { Figure } from "../../../../evaluate/stats/figures.js";
import type { Breakdown, LevelPoint, RankedGroup } from "../../data.js";
import { percentTick } from "./chart.js";
import { colourOf, symbolOf } from "./series.js";

/** Of the room between two levels, the share over which groups are spread so that intervals do not overlap. */
const SPREAD = 0.3;

export function byLevels(
  { title, levels, points }: Breakdown,
  figure: Figure,
  shown: readonly number[],
  groups: readonly RankedGroup[],
  width: number,
): PlotOptions {
  const data = points.filter((point) => shown.includes(point.group) && point[figure] !== null);
  const x = ({ level, group }: LevelPoint): number =>
    levels.indexOf(level) + SPREAD * ((shown.indexOf(group) + 0.5) / shown.length - 0.5);
  const colour = ({ group }: LevelPoint): string => colourOf(group);
  const longest = Math.max(...levels.map(({ length }) => length));
  const every = Math.ceil((levels.length * (longest * 6.2 + 4)) / (width - 50));
  const highest = data.reduce((most, { intervals }) => Math.max(most, intervals[figure]![1]), 0.01);
  return {
    height: 260,
    marginLeft: 44,
    marginRight: 6,
    marginTop: 28,
    marginBottom: 42,
    x: {
      domain: [-0.5, levels.length - 0.5],
      ticks: [...levels.keys()].filter((index) => index % every === 0),
      tickFormat: (index: number) => levels[index],
      label: title,
      labelAnchor: "center",
    },
    y: { domain: [0, highest], nice: 5, ticks: 5, tickFormat: percentTick, label: FIGURE_NAMES[figure] },
    color: { type: "identity" },
    marks: [
      gridY({ ticks: 5 }),
      ruleY([0], { strokeOpacity: 0.3 }),
      ruleX(data, {
        x,
        y1: ({ intervals }) => intervals[figure][0],
        y2: ({ intervals }) => intervals[figure][1],
        stroke: colour,
        strokeOpacity: 0.4,
        strokeWidth: 1.5,
      }),
      line(data, { x, y: figure, z: "group", stroke: colour, strokeWidth: 1.75 }),
      dot(data, {
        x,
        y: figure,
        r: 4,
        fill: colour,
        symbol: ({ group }: { group: number }) => symbolOf(group),
        title: (point: LevelPoint) =>
          `${groups[point.group]!.label}\n${point.level}: ${percent(point[figure])} ` +
          `(${range(point.intervals[figure])}), episodes: ${point.episodes}`,
      }),
    ],
  };
}
