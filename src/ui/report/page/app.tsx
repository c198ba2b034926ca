import { render, type VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted } from "../../../common/text.js";
import { countedInThousands } from "../../../evaluate/format/wording.js";
import { CompareView } from "./compare-view.js";
import { DiagnosisView } from "./diagnosis/diagnosis-view.js";
import { EpisodesView } from "./episodes-view.js";
import { useKeptPlace } from "./place.js";
import { ReplayView } from "./replay/replay-view.js";
import { Demands } from "./results/demands.js";
import { Differences } from "./results/differences.js";
import { Leaderboard } from "./results/leaderboard.js";
import { Costs, Fits } from "./results/success-charts.js";
import { linkTo, type Route, useRoute, type View } from "./route.js";
import { loadReport, ReportContext, useReport } from "./store.js";
import { StraySettings } from "./stray-settings.js";

const VIEWS: Record<View, (props: Pick<Route, "settings">) => VNode> = {
  results: ResultsView,
  diagnosis: DiagnosisView,
  compare: CompareView,
  episodes: EpisodesView,
  replay: ReplayView,
};
const TABS: [View, string][] = [
  ["results", "Results"],
  ["diagnosis", "Diagnosis"],
  ["compare", "Compare"],
  ["episodes", "Episodes"],
];

function App(): VNode {
  const { title, version, groups, entries, unread } = useReport();
  const route = useRoute();
  const asked = Object.hasOwn(VIEWS, route.view) ? (route.view as View) : undefined;
  const view = asked ?? "results";
  const Shown = VIEWS[view];
  const main = useRef<HTMLElement>(null);
  useKeptPlace(main, route.visit);

  return (
    <>
      <header class="masthead">
        <div>
          <h1>{title}</h1>
          <p class="muted">
            {counted(groups.length, "group")}, {countedInThousands(entries.length, "episode")}
          </p>
        </div>
        <nav aria-label="Views">
          {TABS.filter(([tab]) => tab !== "compare" || groups.length > 1).map(([tab, name]) => (
            <a key={tab} href={linkTo(tab)} aria-current={tab === view ? "page" : undefined}>
              {name}
            </a>
          ))}
          <ThemeSwitch />
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        {unread > 0 && (
          <p class="warning">Files or records that could not be scored, and are missing here: {unread}.</p>
        )}
        <StraySettings settings={{ view: route.view }} used={{ view: asked }} />
        <Shown settings={route.settings} />
      </main>
      <footer class="muted">
        Made by forage {version}. The two errors are those of Park et al., “Exploration and Exploitation
        Errors Are Measurable for Language Model Agents”, arXiv 2604.13151.
      </footer>
    </>
  );
}

function ResultsView({ settings }: Pick<Route, "settings">): VNode {
  const { contrasts } = useReport();
  return (
    <>
      <Leaderboard />
      <Fits />
      {contrasts.length > 0 && <Differences title="What each condition changed" contrasts={contrasts} />}
      <Demands settings={settings} />
      <Costs />
    </>
  );
}

function ThemeSwitch(): VNode {
  const [isFlipped, setFlipped] = useState(false);
  useLayoutEffect(() => {
    const opposite = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    document.documentElement.style.colorScheme = isFlipped ? opposite : "";
  }, [isFlipped]);
  return (
    <button type="button" class="quiet" title="Light or dark" onClick={() => setFlipped(!isFlipped)}>
      <svg viewBox="-8 -8 16 16" class="icon" role="img" aria-label="Light or dark">
        <circle r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M0-6.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}

const root = document.getElementById("app")!;
loadReport().then(
  (report) =>
    render(
      <ReportContext.Provider value={report}>
        <App />
      </ReportContext.Provider>,
      root,
    ),
  () => render(<p>This page cannot read its data. The file is damaged, or the browser is too old.</p>, root),
);
