import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { FIGURE_NAMES } from "../../../../evaluate/format/wording.js";
import { Chart } from "../charts/chart.js";
import { byLevels } from "../charts/levels.js";
import { Swatch } from "../labels.js";
import { useReport } from "../store.js";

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
