import type { VNode } from "preact";
import { FIGURE_NAMES } from "../../../../evaluate/format/wording.js";
import { Chart } from "../charts/chart.js";
import { drawLevels, levelsSheet, MOST_LINES } from "../charts/levels.js";
import { footnotesOn, scopeOf } from "../charts/scope.js";
import { Swatch } from "../labels.js";
import { adjust, indexSetting, type Route } from "../route.js";
import { useReport } from "../store.js";
import { StraySettings } from "../stray-settings.js";

const CHARTED = ["exploration_error_rate", "exploitation_error_rate", "success"] as const;
const NONE = "none";

export function Demands({ settings }: Pick<Route, "settings">): VNode | null {
  const report = useReport();
  const { groups, breakdowns } = report;
  if (breakdowns.length === 0) return null;
  const ranks = [...groups.keys()];
  const asked = ranksIn(settings.shown, groups);
  const shown = asked ?? spreadOver(groups.length);
  const toggle = (rank: number): void => {
    const ticked = ranks.filter((other) => shown.includes(other) !== (other === rank));
    adjust("results", { shown: ticked.join("-") || NONE });
  };
  return (
    <section>
      <h2>By demand and by the size of the task graph</h2>
      <p class="muted">
        Each figure on the maps of one level, with 95% intervals. Tick the groups to show. A saved chart has
        them all.
      </p>
      <StraySettings settings={settings} used={{ shown: asked }} />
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
                picture={(frame) => drawLevels({ ...breakdown, figure, groups }, shown, frame)}
                sheet={() => {
                  const { notes, ...drawn } = levelsSheet({ ...breakdown, figure, groups });
                  return {
                    ...drawn,
                    scope: scopeOf(report, ranks),
                    notes: [...notes, ...footnotesOn(report, ranks)],
                  };
                }}
              />
            ))}
          </div>
        </div>
      ))}
    </section>
  );
}

function ranksIn(setting: string | undefined, groups: readonly unknown[]): number[] | undefined {
  if (setting === NONE) return [];
  const ranks = setting?.split("-").map((text) => indexSetting(text, groups));
  return ranks?.every((rank) => rank !== undefined) ? ranks : undefined;
}

/** A few ranks from the best to the worst, since the best few alone tend to look alike. */
function spreadOver(groups: number): number[] {
  const length = Math.min(groups, MOST_LINES);
  return Array.from({ length }, (_, place) => Math.round((place * (groups - 1)) / Math.max(length - 1, 1)));
}
