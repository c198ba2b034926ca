import type { VNode } from "preact";
import { Chart, Legend } from "../charts/chart.js";
import { successAgainst } from "../charts/scatter.js";
import { useReport } from "../store.js";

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
