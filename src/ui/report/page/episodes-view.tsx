import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { printable } from "../../../common/text.js";
import { percent, thousands } from "../../../evaluate/format/wording.js";
import { rate } from "../../../metric/score.js";
import { ERROR_KINDS, type ErrorKind } from "../../../trace/verdicts.js";
import { searchRemarks } from "../../../transcript/said.js";
import type { EpisodeEntry } from "../data.js";
import { EndingBadge, endingWords, GroupName, GroupPicker, Replicate } from "./labels.js";
import { paged } from "./pager.js";
import { WordsFound } from "./replay/words.js";
import { adjust, indexSetting, linkTo, type Route } from "./route.js";
import { useReport } from "./store.js";
import { StraySettings } from "./stray-settings.js";

/** A way to sort the list. An episode with no value comes last, in either direction. */
interface Sort {
  name: string;
  read(entry: EpisodeEntry): number | string | null;
  /** Whether a first click sorts upwards. */
  rises?: true;
}

const errorRate = (entry: EpisodeEntry, kind: ErrorKind | "union"): number | null =>
  rate(entry[`${kind}_errors`], kind === "union" ? entry.steps : entry[`${kind}_eligible_steps`]);

const SORTS = {
  map: { name: "Map", read: (entry) => entry.map_id, rises: true },
  agent: { name: "Agent", read: (entry) => entry.group, rises: true },
  outcome: { name: "Outcome", read: endingWords, rises: true },
  steps: { name: "Steps", read: (entry) => entry.steps },
  errors: { name: "Errors", read: (entry) => entry.union_errors },
  error_rate: { name: "Error rate", read: (entry) => errorRate(entry, "union") },
  exploration: { name: "Exploration", read: (entry) => entry.exploration_errors },
  exploration_rate: { name: "Exploration rate", read: (entry) => errorRate(entry, "exploration") },
  exploitation: { name: "Exploitation", read: (entry) => entry.exploitation_errors },
  exploitation_rate: { name: "Exploitation rate", read: (entry) => errorRate(entry, "exploitation") },
} satisfies Record<string, Sort>;
type SortName = keyof typeof SORTS;

/** The sorts that each column offers: one of errors sorts by their count or by their rate. */
const COLUMNS: SortName[][] = [
  ["map"],
  ["agent"],
  ["outcome"],
  ["steps"],
  ["errors", "error_rate"],
  ["exploration", "exploration_rate"],
  ["exploitation", "exploitation_rate"],
];

const naturally = new Intl.Collator("en", { numeric: true }).compare;

function comparerFor({ read }: Sort, rises: boolean): (a: EpisodeEntry, b: EpisodeEntry) => number {
  return (a, b) => {
    const [x, y] = [read(a), read(b)];
    if (x === null || y === null) return Number(x === null) - Number(y === null);
    return (rises ? 1 : -1) * (typeof x === "string" ? naturally(x, String(y)) : x - Number(y));
  };
}

export function EpisodesView({ settings }: Pick<Route, "settings">): VNode {
  const { entries, groups, words } = useReport();
  const { search = "" } = settings;
  const endings = useMemo(() => [...new Set(entries.map(endingWords))].sort(), [entries]);
  const asked = {
    group: indexSetting(settings.group, groups),
    outcome: endings.find((ending) => ending === settings.outcome),
    sort: COLUMNS.flat().find((key) => key === settings.sort),
  };
  const { group, outcome, sort = "errors" } = asked;
  const rises = settings.order === "up";
  const found = useMemo(() => {
    const wanted = search.trim().toLowerCase();
    return entries
      .filter((entry) => group === undefined || entry.group === group)
      .filter((entry) => outcome === undefined || endingWords(entry) === outcome)
      .filter(
        (entry) =>
          `${entry.map_id} ${entry.id} ${groups[entry.group]!.label}`.toLowerCase().includes(wanted) ||
          searchRemarks(words.get(entry) ?? [], search).length > 0,
      )
      .sort(comparerFor(SORTS[sort], rises));
  }, [entries, groups, words, group, outcome, search, sort, rises]);
  const [shown, pager] = paged(found, "episodes", settings.page);
  const change = (changes: Route["settings"]): void => adjust("episodes", { ...changes, page: undefined });

  return (
    <section>
      <StraySettings settings={settings} used={asked} />
      <h2>Episodes</h2>
      <p class="muted">Open one to replay it step by step. An error may count toward both rates.</p>
      <div class="fields">
        <GroupPicker
          label="Group"
          none="All groups"
          value={group}
          onPick={(value) => change({ group: value })}
        />
        <label class="field">
          <span>Outcome</span>
          <select value={outcome ?? ""} onChange={(event) => change({ outcome: event.currentTarget.value })}>
            <option value="">Any outcome</option>
            {endings.map((ending) => (
              <option key={ending}>{ending}</option>
            ))}
          </select>
        </label>
        <label class="field">
          <span>Search</span>
          <input
            type="search"
            placeholder={words.size > 0 ? "Map, episode, agent or its words" : "Map, episode or agent"}
            value={search}
            onInput={(event) => change({ search: event.currentTarget.value })}
          />
        </label>
      </div>
      <table class="episodes" aria-label="Episodes">
        <thead>
          <tr>
            {COLUMNS.map((keys) => (
              <th
                key={keys[0]}
                class={"rises" in SORTS[keys[0]!] ? undefined : "number"}
                aria-sort={keys.includes(sort) ? (rises ? "ascending" : "descending") : undefined}
              >
                {keys.map((key, place) => (
                  <button
                    key={key}
                    type="button"
                    class={place > 0 ? "share" : undefined}
                    aria-label={SORTS[key].name}
                    aria-pressed={key === sort}
                    onClick={() =>
                      change({
                        sort: key,
                        order: (key === sort ? !rises : "rises" in SORTS[key]) ? "up" : "down",
                      })
                    }
                  >
                    {place > 0 ? "rate" : SORTS[key].name}
                  </button>
                ))}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((entry) => (
            <EpisodeRow key={entry.key} entry={entry} search={search} />
          ))}
        </tbody>
      </table>
      {pager}
    </section>
  );
}

function EpisodeRow({ entry, search }: { entry: EpisodeEntry; search: string }): VNode {
  return (
    <tr>
      <th scope="row">
        <a href={linkTo("replay", { episode: entry.key })} title={printable(entry.id)}>
          {printable(entry.map_id)}
        </a>{" "}
        <Replicate entry={entry} />
        <WordsFound entry={entry} search={search} />
      </th>
      <td class="wide">
        <GroupName group={entry.group} />
      </td>
      <td class="outcome">
        <EndingBadge entry={entry} />
      </td>
      <td class="number" data-label="Steps">
        {thousands(entry.steps)}
      </td>
      <td class="number" data-label="Errors">
        <b>{thousands(entry.union_errors)}</b>{" "}
        <small class="share">{percent(errorRate(entry, "union"))}</small>
      </td>
      {ERROR_KINDS.map((kind) => (
        <td key={kind} class="number" data-label={SORTS[kind].name}>
          {thousands(entry[`${kind}_errors`])} <small class="share">{percent(errorRate(entry, kind))}</small>
        </td>
      ))}
    </tr>
  );
}
