import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { describeFit, FIGURE_NAMES } from "../../../../evaluate/format/wording.js";
import { ERROR_KINDS, type ErrorKind } from "../../../../trace/verdicts.js";
import type { FitPanel } from "../../data.js";
import { Chart, Legend, percentTick } from "../charts/chart.js";
import { byLevels } from "../charts/levels.js";
import { successAgainst } from "../charts/scatter.js";
import { Swatch } from "../labels.js";
import { useReport } from "../store.js";

export function Fits(): VNode | null {
  const { panels } = useReport();
  if (panels.length === 0) return null;
  return (
    <section>
      <h2>Success against each error</h2>
      <p class="muted">
        Each point is a group. The dashed line is the least-squares fit on log₁₀ of the rate.
      </p>
      {panels.map((panel) => (
        <div key={panel.title}>
          <div class="charts">
            {ERROR_KINDS.map((kind) => (
              <FitChart key={kind} panel={panel} kind={kind} />
            ))}
          </div>
          <Legend groups={panel.groups} />
        </div>
      ))}
    </section>
  );
}

function FitChart({ panel, kind }: { panel: FitPanel; kind: ErrorKind }): VNode {
  const { groups } = useReport();
  const figure = `${kind}_error_rate` as const;
  const title = `${FIGURE_NAMES[figure]} (${panel.title})`;
  const points = panel.groups.flatMap((rank) => {
    const group = groups[rank]!;
    return group[figure] ? [{ rank, group, x: group[figure], interval: group.intervals[figure]! }] : [];
  });
  if (points.length === 0) {
    return (
      <div class="card">
        <h3>{title}</h3>
        <p class="note">No group has a rate above zero, so there is nothing to put on a logarithmic axis.</p>
      </div>
    );
  }
  const fit = panel.fits?.[kind] ?? null;
  const axis = { label: `${FIGURE_NAMES[figure]} rate (log scale)`, format: percentTick };
  return (
    <Chart
      title={title}
      notes={[`Fit: ${describeFit(fit)}.`, ...(fit?.caution ? [fit.caution] : [])]}
      groups={points.map(({ rank }) => rank)}
      options={(width) => successAgainst(points, axis, fit, width)}
    />
  );
}

const SHOWN_AT_FIRST = 8;
const CHARTED = ["exploration_error_rate", "exploitation_error_rate", "success"] as const;

export function Demands(): VNode | null {
  const { groups, breakdowns } = useReport();
  const [shown, setShown] = useState(() => spreadOver(groups.length));
  if (breakdowns.length === 0) return null;
  const toggle = (rank: number): void =>
    setShown([...groups.keys()].filter((other) => shown.includes(other) !== (other === rank)));
  return (
    <section>
      <h2>By demand and by the size of the task graph</h2>
      <p class="muted">Each figure on the maps of one level, with 95% intervals. Tick the groups to show.</p>
      <fieldset class="legend choices" aria-label="Groups to show">
        {groups.map(({ label }, rank) => (
          <label key={rank}>
            <input type="checkbox" checked={shown.includes(rank)} onChange={() => toggle(rank)} />
            <Swatch group={rank} /> {rank + 1}. {label}
          </label>
        ))}
      </fieldset>
      {breakdowns.map((breakdown) => (
        <div key={breakdown.title}>
          <h3 class="axis-name">{breakdown.title}</h3>
          <div class="charts">
            {CHARTED.map((figure) => (
              <Chart
                key={figure}
                title={`${FIGURE_NAMES[figure]} by ${breakdown.title.toLowerCase()}`}
                shortTitle={FIGURE_NAMES[figure]}
                groups={shown}
                options={(width) => byLevels(breakdown, figure, shown, groups, width)}
              />
            ))}
          </div>
        </div>
      ))}
    </section>
  );
}

/** A few ranks from the best to the worst, since the best few alone tend to look alike. */
function spreadOver(groups: number): number[] {
  const length = Math.min(groups, SHOWN_AT_FIRST);
  return Array.from({ length }, (_, place) => Math.round((place * (groups - 1)) / Math.max(length - 1, 1)));
}

const AXIS = {
  label: "Tokens in and out, for each episode (log scale)",
  format: new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format,
};

export function Tokens(): VNode | null {
  const points = useReport().groups.flatMap((group, rank) =>
    group.tokens_per_episode ? [{ rank, group, x: group.tokens_per_episode }] : [],
  );
  if (points.length === 0) return null;
  const ranks = points.map(({ rank }) => rank);
  return (
    <section>
      <h2>Cost</h2>
      <p class="muted">The groups that report their tokens.</p>
      <div class="charts">
        <Chart
          title="Success against tokens"
          groups={ranks}
          options={(width) => successAgainst(points, AXIS, null, width)}
        />
      </div>
      <Legend groups={ranks} />
    </section>
  );
}
