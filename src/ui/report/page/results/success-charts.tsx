import type { VNode } from "preact";
import { counted, listed } from "../../../../common/text.js";
import {
  describeCostSource,
  describeFit,
  dollars,
  FIGURE_NAMES,
  percent,
} from "../../../../evaluate/format/wording.js";
import { ERROR_KINDS, type ErrorKind } from "../../../../trace/verdicts.js";
import type { FitPanel, RankedGroup } from "../../data.js";
import { Chart, percentTick } from "../charts/chart.js";
import {
  type Axis,
  describePoint,
  drawScatter,
  type Scatter,
  type ScatterPoint,
  scatterNotes,
} from "../charts/scatter.js";
import { footnotesOn, playedBy, scopeOf } from "../charts/scope.js";
import { Sign } from "../charts/series.js";
import { SHEET_FRAME } from "../charts/sheet.js";
import { Swatch } from "../labels.js";
import { useReport } from "../store.js";
import { describeReference, publishedCount, publishedTag } from "./published.js";

const MOST_IN_A_LEGEND = 16;
const FIT_LINE = "The dashed line is the least-squares fit on log₁₀ of the rate.";

export function Fits(): VNode | null {
  const { panels, reference } = useReport();
  if (panels.length === 0) return null;
  return (
    <section>
      <h2>Success against each error</h2>
      <p class="muted">
        Each point is a group. {FIT_LINE} {reference && describeReference(reference)}
      </p>
      {panels.map((panel) => (
        <div key={panel.title}>
          <div class="charts">
            {ERROR_KINDS.map((kind) => (
              <FitChart key={kind} panel={panel} kind={kind} />
            ))}
          </div>
          <Legend ranks={panel.groups} />
        </div>
      ))}
    </section>
  );
}

function FitChart({ panel, kind }: { panel: FitPanel; kind: ErrorKind }): VNode {
  const { reference } = useReport();
  const figure = `${kind}_error_rate` as const;
  const fit = panel.fits?.[kind] ?? null;
  const published = (reference?.results ?? []).map((result, index) => ({
    group: undefined,
    tag: publishedTag(index),
    name: result.name,
    count: publishedCount(result),
    success: result.success,
    x: result[figure],
  }));
  return (
    <SuccessChart
      title={`Success against ${FIGURE_NAMES[figure].toLowerCase()} (${panel.title})`}
      shortTitle={`${FIGURE_NAMES[figure]} (${panel.title})`}
      axis={{
        label: `${FIGURE_NAMES[figure]} rate`,
        missing: "N/A",
        most: 1,
        tick: percentTick,
        format: percent,
      }}
      ranks={panel.groups}
      place={(group) => [group[figure], group.intervals[figure]]}
      published={published}
      fit={fit}
      notes={[
        `Fit${reference ? ", of your groups alone" : ""}: ${describeFit(fit)}.`,
        ...(fit?.caution ? [fit.caution] : []),
      ]}
    />
  );
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

const DOLLARS: Axis = {
  label: "Dollars for each episode",
  missing: "unknown",
  tick: dollars,
  format: dollars,
};
const TOKENS: Axis = {
  label: "Tokens in and out, for each episode",
  missing: "unknown",
  tick: compact,
  format: compact,
};

/** Where the costs come from, and how many episodes are missing from them. */
function costNotes(priced: readonly RankedGroup[]): string[] {
  const sources = new Set(priced.map((group) => describeCostSource(group.cost_source)));
  const unknown = priced.reduce((sum, group) => sum + group.cost_unknown, 0);
  const lacking = unknown > 0 ? ` They leave out ${counted(unknown, "episode")} of unknown cost.` : "";
  return [`Costs are ${listed([...sources], "or")}.${lacking}`];
}

export function Costs(): VNode | null {
  const { groups } = useReport();
  const priced = groups.filter((group) => group.cost_per_episode !== null);
  const hasTokens = groups.some((group) => group.tokens_per_episode !== null);
  if (priced.length === 0 && !hasTokens) return null;
  const ranks = [...groups.keys()];
  return (
    <section>
      <h2>Cost</h2>
      <div class="charts">
        {priced.length > 0 && (
          <SuccessChart
            title="Success against cost"
            axis={DOLLARS}
            ranks={ranks}
            place={(group) => [group.cost_per_episode]}
            describe={({ cost_per_success: won }) => (won === null ? [] : [`${dollars(won)} a success`])}
            notes={costNotes(priced)}
          />
        )}
        {hasTokens && (
          <SuccessChart
            title="Success against tokens"
            axis={TOKENS}
            ranks={ranks}
            place={(group) => [group.tokens_per_episode]}
          />
        )}
      </div>
      <Legend ranks={ranks} />
    </section>
  );
}

type CountedPoint = ScatterPoint & { count: string };

interface SuccessChartProps extends Partial<Pick<Scatter, "fit">> {
  title: string;
  shortTitle?: string;
  axis: Axis;
  ranks: number[];
  /** A group's value on the axis, and its interval. */
  place(group: RankedGroup): [number | null, RankedGroup["intervals"]["success"]?];
  /** More to say of a group in the key of a saved chart. */
  describe?(group: RankedGroup): string[];
  published?: CountedPoint[];
  notes?: string[];
}

function SuccessChart(chart: SuccessChartProps): VNode {
  const { title, shortTitle, axis, ranks, place, describe, published = [], fit = null, notes = [] } = chart;
  const report = useReport();
  const { groups } = report;
  const reference = published.length > 0 ? report.reference : null;
  const own = ranks.flatMap((rank): CountedPoint[] => {
    const group = groups[rank]!;
    const { label: name, success, intervals } = group;
    if (success === null) return [];
    const [x, interval] = place(group);
    const count = [playedBy(group), ...(describe?.(group) ?? [])].join("; ");
    const point = { group: rank, tag: String(rank + 1), name, count, success, x };
    return [{ ...point, intervals: { success: intervals.success, x: interval } }];
  });
  const points = [...own, ...published];
  const scatter = { points, axis, fit };
  const undrawn = ranks
    .filter((rank) => groups[rank]!.success === null)
    .map((rank) => `Not drawn, as none of its episodes counts: ${rank + 1}. ${groups[rank]!.label}.`);
  const said = [scatterNotes(scatter).join(" "), ...notes, ...undrawn];
  return (
    <Chart
      title={title}
      shortTitle={shortTitle}
      picture={(frame) => drawScatter(scatter, frame)}
      sheet={() => ({
        scope: [...scopeOf(report, ranks), ...(reference?.warnings ?? [])],
        pictures: [{ svg: drawScatter(scatter, SHEET_FRAME) }],
        key: points.map((point) => ({
          text: `${point.tag}. ${point.name}: ${describePoint(point, axis)} (${point.count})`,
          sign: <Sign group={point.group} />,
        })),
        notes: [
          ...said,
          ...(fit ? [FIT_LINE] : []),
          ...(reference ? [describeReference(reference)] : []),
          ...footnotesOn(report, ranks),
        ],
      })}
    >
      {said.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
    </Chart>
  );
}

function Legend({ ranks }: { ranks: readonly number[] }): VNode {
  const { groups } = useReport();
  if (ranks.length > MOST_IN_A_LEGEND) return <p class="note">Numbers are ranks in the leaderboard.</p>;
  return (
    <ul class="legend">
      {ranks.map((rank) => (
        <li key={rank}>
          <Swatch group={rank} /> {rank + 1}. {groups[rank]!.label}
        </li>
      ))}
    </ul>
  );
}
