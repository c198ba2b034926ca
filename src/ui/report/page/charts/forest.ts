import { dot, gridX, ruleX, ruleY, text } from "@observablehq/plot";
import type { Interval } from "../../../../evaluate/stats/intervals.js";
import { draw } from "./chart.js";
import { AS_SIGNS, colourOf, type Series } from "./series.js";
import { columnWidth, type Picture, SHEET_FRAME } from "./sheet.js";
import { textWidth, wrap } from "./text.js";

const TYPE = 14;
const LINE = 17;
const WIDEST_LABEL = 400;
/** Around the rows, for the axis above them and the one below. */
const MARGINS = { marginTop: 52, marginBottom: 28 };

export interface ForestColumn {
  name: string;
  domain: Interval;
  tick(value: number): string;
  /** A part of a whole is drawn as a bar. */
  isShare?: boolean;
}

export interface ForestPoint {
  value: number;
  interval: Interval | null;
  /** The value in words. */
  text: string;
}

export interface ForestRow {
  label: string;
  /** What it was counted on. */
  count: string;
  group: Series;
  /** One for each column, and null for N/A. */
  estimates: (ForestPoint | null)[];
}

/** A table of figures as pictures, for saving: the rows' names, and then a panel for each column. */
export function drawForest(rows: readonly ForestRow[], columns: readonly ForestColumn[]): Picture[] {
  const widths = rows.flatMap(({ label, count }) => [label, count].map((line) => textWidth(line, TYPE)));
  const labelWidth = Math.ceil(
    Math.min(WIDEST_LABEL, SHEET_FRAME.width - 95 * columns.length, Math.max(...widths)),
  );
  const panelWidth =
    columnWidth(columns.length + 1) -
    Math.ceil((labelWidth - columnWidth(columns.length + 1)) / columns.length);

  let height = 0;
  const placed = rows.map((row) => {
    const [names, counts] = [wrap(row.label, labelWidth, TYPE), wrap(row.count, labelWidth, TYPE)];
    const top = height;
    height += (names.length + counts.length) * LINE + 10;
    return { ...row, names, counts, top, y: (top + height) / 2 + 7 };
  });
  const shared = {
    ...MARGINS,
    height: height + MARGINS.marginTop + MARGINS.marginBottom,
    y: { domain: [height, 0], axis: null },
  };
  const dividers = () => ruleY([...placed.map(({ top }) => top), height], { stroke: "var(--line)" });
  const lines = { frameAnchor: "left", lineAnchor: "top", lineHeight: LINE / TYPE } as const;

  const names = draw(
    { width: labelWidth, type: TYPE },
    {
      ...shared,
      marginLeft: 0,
      marginRight: 0,
      marks: [
        dividers(),
        text(placed, { ...lines, y: ({ top }) => top + 7, text: (row) => row.names.join("\n") }),
        text(placed, {
          ...lines,
          y: (row) => row.top + 7 + row.names.length * LINE,
          text: (row) => row.counts.join("\n"),
          fill: "var(--muted)",
        }),
      ],
    },
  );
  const panels = columns.map(({ name, domain, tick, isShare }, column) => {
    const data = placed.flatMap(({ estimates, group, y }) =>
      estimates[column] ? [{ ...estimates[column], group, y }] : [],
    );
    const ticks = ticksOf(domain, panelWidth);
    // A value near an end is written inwards from its sign.
    const anchorOf = ({ value }: ForestPoint): string => {
      const pixels = ((value - domain[0]) / (domain[1] - domain[0])) * panelWidth;
      return pixels < 12 ? "start" : pixels > panelWidth - 12 ? "end" : "middle";
    };
    const svg = draw(
      { width: panelWidth, type: TYPE - 1 },
      {
        ...shared,
        marginLeft: 0,
        marginRight: 0,
        x: { domain, inset: 20, ticks, tickFormat: tick, label: null },
        marks: [
          dividers(),
          gridX({ ticks }),
          // In pieces, so that it strikes out no value.
          ruleX(data, { x: 0, y1: ({ y }) => y - 6, y2: ({ y }) => y + 10, strokeOpacity: 0.6 }),
          text([wrap(name, panelWidth, TYPE).join("\n")], {
            frameAnchor: "top",
            lineAnchor: "bottom",
            dy: -10,
            fontSize: TYPE,
          }),
          ruleY(
            data.filter(({ interval }) => interval),
            {
              y: "y",
              x1: ({ interval }) => interval[0],
              x2: ({ interval }) => interval[1],
              stroke: ({ group }) => colourOf(group),
              strokeWidth: 2,
            },
          ),
          isShare
            ? ruleY(data, {
                y: "y",
                x1: 0,
                x2: "value",
                stroke: ({ group }) => colourOf(group),
                strokeWidth: 10,
              })
            : dot(data, { x: "value", y: "y", r: 4, ...AS_SIGNS }),
          ...(["start", "middle", "end"] as const).map((textAnchor, side) =>
            text(
              data.filter((estimate) => anchorOf(estimate) === textAnchor),
              { x: "value", y: "y", text: "text", textAnchor, dx: (side - 1) * 16, dy: -14 },
            ),
          ),
          text(
            placed.filter(({ estimates }) => !estimates[column]),
            { y: "y", dy: -7, text: () => "N/A", fill: "var(--muted)", frameAnchor: "middle" },
          ),
        ],
      },
    );
    return { svg };
  });
  return [{ svg: names }, ...panels];
}

/** Around zero, a round value each way. Otherwise the ends, and the middle if there is room. */
function ticksOf([least, most]: Interval, width: number): number[] {
  if (least >= 0) return width < 150 ? [least, most] : [least, (least + most) / 2, most];
  const power = 10 ** Math.floor(Math.log10(most));
  const round = power * [5, 2, 1].find((step) => step * power <= most)!;
  return [-round, 0, round];
}
