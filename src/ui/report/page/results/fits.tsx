import type { VNode } from "preact";
import { describeFit, FIGURE_NAMES } from "../../../../evaluate/format/wording.js";
import { ERROR_KINDS, type ErrorKind } from "../../../../trace/verdicts.js";
import type { FitPanel } from "../../data.js";
import { Chart, Legend, percentTick } from "../charts/chart.js";
import { successAgainst } from "../charts/scatter.js";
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
