import { dot, gridY, line, ruleX, ruleY } from "@observablehq/plot";
import { FIGURE_NAMES, percent, range } from "../../../../evaluate/format/wording.js";
import type { Figure } from "../../../../evaluate/stats/figures.js";
import type { Breakdown, LevelPoint, RankedGroup } from "../../data.js";
import { type ChartFrame, draw, percentTick } from "./chart.js";
import { playedBy } from "./scope.js";
import { AS_SIGNS, colourOf, Sign } from "./series.js";
import { columnWidth, SHEET_FRAME, type Sheet } from "./sheet.js";
import { textWidth, wrap } from "./text.js";

/** Of the room between two levels, the share over which groups are spread so that intervals do not overlap. */
const SPREAD = 0.3;
/** More lines than colours cannot be told apart in one chart. */
export const MOST_LINES = 8;

/** One figure of every group, along one property of the maps. */
export interface LevelsPanel extends Breakdown {
  figure: Figure;
  groups: readonly RankedGroup[];
}

/** `isPanel` is for one of many: the other groups stand behind it in grey, on a scale that all share. */
export function drawLevels(
  { title, levels, points, figure, groups }: LevelsPanel,
  shown: readonly number[],
  frame: ChartFrame,
  isPanel = false,
): SVGSVGElement {
  const known = points.filter((point) => point[figure] !== null);
  const data = known.filter(({ group }) => shown.includes(group));
  const x = ({ level, group }: LevelPoint): number =>
    levels.indexOf(level) + SPREAD * ((shown.indexOf(group) + 0.5) / shown.length - 0.5);
  const colour = ({ group }: LevelPoint): string => colourOf(group);
  const highest = (isPanel ? known : data).reduce(
    (most, { intervals }) => Math.max(most, intervals[figure]![1]),
    0.01,
  );
  const { width, type } = frame;
  const room = width - 4.5 * type;
  const names = levels.map((level) => wrap(level, room / Math.min(levels.length, 3), type));
  const widest = Math.max(...names.flat().map((name) => textWidth(name, type)));
  const every = Math.ceil((levels.length * widest) / room);
  const lines = Math.max(...names.map(({ length }) => length));
  const ticks = isPanel ? 3 : 5;
  return draw(frame, {
    height: (isPanel ? 170 : Math.max(248, width / 2)) + lines * type,
    marginLeft: 3.8 * type,
    marginRight: 0.7 * type,
    marginTop: (isPanel ? 1 : 2.4) * type,
    marginBottom: (lines + (isPanel ? 1.2 : 2.6)) * type,
    x: {
      domain: [-0.5, levels.length - 0.5],
      ticks: [...levels.keys()].filter((index) => index % every === 0),
      tickFormat: (index: number) => names[index]!.join("\n"),
      label: isPanel ? null : title,
      labelAnchor: "center",
      labelOffset: (lines + 2.3) * type,
    },
    y: {
      domain: [0, highest],
      nice: 5,
      ticks,
      tickFormat: percentTick,
      label: isPanel ? null : FIGURE_NAMES[figure],
    },
    marks: [
      gridY({ ticks }),
      ruleY([0], { strokeOpacity: 0.3 }),
      isPanel && groups.length <= MOST_LINES ** 2
        ? line(known, {
            x: ({ level }) => levels.indexOf(level),
            y: figure,
            z: "group",
            stroke: "var(--line)",
            strokeWidth: 1,
          })
        : null,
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
        r: type * 0.3,
        ...AS_SIGNS,
        title: (point: LevelPoint) =>
          `${groups[point.group]!.label}\n${point.level}: ${percent(point[figure])} ` +
          `(${range(point.intervals[figure])}), episodes: ${point.episodes}`,
      }),
    ],
  });
}

/** Every group, whichever are ticked on screen: a few in one chart, and more in a panel each. */
export function levelsSheet(chart: LevelsPanel): Pick<Sheet, "pictures" | "key" | "notes"> {
  const { title, levels, points, figure, groups } = chart;
  const nameOf = (group: RankedGroup, rank: number): string => {
    const isDrawn = points.some((point) => point.group === rank && point[figure] !== null);
    return `${rank + 1}. ${group.label} (${playedBy(group)}${isDrawn ? "" : "; N/A at every level"})`;
  };
  const counts = levels.map((level) => {
    const episodes = points.filter((point) => point.level === level).map((point) => point.episodes);
    return [...new Set([Math.min(...episodes), Math.max(...episodes)])].join("–");
  });
  const notes = [
    "Bars are 95% intervals. A level at which a group has nothing to count has no point.",
    `Episodes of a group at each level, from the left: ${counts.join(", ")}.`,
  ];
  if (groups.length <= MOST_LINES) {
    return {
      pictures: [{ svg: drawLevels(chart, [...groups.keys()], SHEET_FRAME) }],
      key: groups.map((group, rank) => ({ text: nameOf(group, rank), sign: <Sign group={rank} /> })),
      notes,
    };
  }
  const frame = { width: columnWidth(3), type: 13 };
  return {
    pictures: groups.map((group, rank) => ({
      svg: drawLevels(chart, [rank], frame, true),
      caption: nameOf(group, rank),
    })),
    notes: [
      `A panel for each group, on one scale. Across: ${title.toLowerCase()}. Up: ${FIGURE_NAMES[figure].toLowerCase()}. Any grey lines are the other groups.`,
      ...notes,
    ],
  };
}
