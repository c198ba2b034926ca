import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { byText, printable } from "../../../common/text.js";
import { percent, thousands } from "../../../evaluate/format/wording.js";
import { rate } from "../../../metric/score.js";
import { ERROR_KINDS, type ErrorKind } from "../../../trace/verdicts.js";
import type { EpisodeEntry } from "../data.js";
import { EndingBadge, endingWords, GroupName, GroupPicker } from "./labels.js";
import { paged } from "./pager.js";
import { adjust, linkTo, type Route, wholeSetting } from "./route.js";
import { useReport } from "./store.js";

interface Column {
  name: string;
  /** Rising order. */
  order(a: EpisodeEntry, b: EpisodeEntry): number;
  isNumber?: true;
}

const errorRate = (entry: EpisodeEntry, kind: ErrorKind): number | null =>
  rate(entry[`${kind}_errors`], entry[`${kind}_eligible_steps`]);

const counting = (name: string, count: (entry: EpisodeEntry) => number): Column => ({
  name,
  order: (a, b) => count(a) - count(b),
  isNumber: true,
});

const naturally = new Intl.Collator("en", { numeric: true }).compare;

const COLUMNS = new Map<string, Column>([
  ["map", { name: "Map", order: (a, b) => naturally(a.map_id, b.map_id) }],
  ["agent", { name: "Agent", order: (a, b) => a.group - b.group }],
  ["outcome", { name: "Outcome", order: (a, b) => byText(a.ending, b.ending) }],
  ["steps", counting("Steps", (entry) => entry.steps)],
  ["errors", counting("Errors", (entry) => entry.union_errors)],
  ["exploration", counting("Exploration", (entry) => entry.exploration_errors)],
  ["exploitation", counting("Exploitation", (entry) => entry.exploitation_errors)],
]);

export function EpisodesView({ settings }: Pick<Route, "settings">): VNode {
  const { entries, groups } = useReport();
  const { outcome, search = "" } = settings;
  const group = settings.group === undefined ? undefined : wholeSetting(settings.group, groups.length - 1);
  const sort = COLUMNS.has(settings.sort ?? "") ? settings.sort! : "errors";
  const rises = settings.order === "up";
  const endings = useMemo(() => [...new Set(entries.map(endingWords))].sort(), [entries]);
  const found = useMemo(() => {
    const { order } = COLUMNS.get(sort)!;
    const wanted = search.trim().toLowerCase();
    return entries
      .filter((entry) => group === undefined || entry.group === group)
      .filter((entry) => outcome === undefined || endingWords(entry) === outcome)
      .filter((entry) =>
        `${entry.map_id} ${entry.id} ${groups[entry.group]!.label}`.toLowerCase().includes(wanted),
      )
      .sort((a, b) => (rises ? order(a, b) : order(b, a)));
  }, [entries, groups, group, outcome, search, sort, rises]);
  const [shown, pager] = paged(found, "episodes", settings.page);
  const change = (changes: Route["settings"]): void => adjust("episodes", { ...changes, page: undefined });

  return (
    <section>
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
            placeholder="Map, episode or agent"
            defaultValue={search}
            onInput={(event) => change({ search: event.currentTarget.value })}
          />
        </label>
      </div>
      <table class="episodes" aria-label="Episodes">
        <thead>
          <tr>
            {[...COLUMNS].map(([key, { name, isNumber }]) => (
              <th
                key={key}
                class={isNumber && "number"}
                aria-sort={key === sort ? (rises ? "ascending" : "descending") : undefined}
              >
                <button
                  type="button"
                  onClick={() =>
                    change({ sort: key, order: (key === sort ? rises : isNumber) ? "down" : "up" })
                  }
                >
                  {name}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((entry) => (
            <EpisodeRow key={entry.key} entry={entry} />
          ))}
        </tbody>
      </table>
      {pager}
    </section>
  );
}

function EpisodeRow({ entry }: { entry: EpisodeEntry }): VNode {
  return (
    <tr>
      <th scope="row">
        <a href={linkTo("replay", { episode: entry.key })} title={printable(entry.id)}>
          {printable(entry.map_id)}
        </a>
        {entry.replicate > 0 && <small> replicate {entry.replicate}</small>}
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
        <b>{thousands(entry.union_errors)}</b>
      </td>
      {ERROR_KINDS.map((kind) => (
        <td key={kind} class="number" data-label={COLUMNS.get(kind)!.name}>
          {thousands(entry[`${kind}_errors`])} <small class="share">{percent(errorRate(entry, kind))}</small>
        </td>
      ))}
    </tr>
  );
}
