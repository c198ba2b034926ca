import type { VNode } from "preact";
import { printable } from "../../../../common/text.js";
import {
  cautionsOn,
  FIGURE_NAMES,
  MEANINGS,
  notesOn,
  percent,
  range,
} from "../../../../evaluate/format/wording.js";
import { FIGURES } from "../../../../evaluate/stats/figures.js";
import type { PublishedResult, RankedGroup } from "../../data.js";
import { percentTick } from "../charts/chart.js";
import { playedBy } from "../charts/scope.js";
import { Cautions, GroupName, Settings, Swatch } from "../labels.js";
import { linkTo } from "../route.js";
import { useReport } from "../store.js";
import { type FigureColumn, type FigureRow, FigureTable } from "./figure-table.js";
import { describeReference, publishedCount, publishedTag } from "./published.js";

const COLUMNS = FIGURES.map(
  (key): FigureColumn => ({ key, name: FIGURE_NAMES[key], domain: [0, 1], tick: percentTick }),
);
const EXPLAINED = Object.keys(MEANINGS) as (keyof typeof MEANINGS)[];
const CAPTION = "Ranked by success, since quitting early can lower an error rate. Bars are 95% intervals.";

export function Leaderboard(): VNode {
  const { groups, shared, reference } = useReport();
  const successOf = ({ estimates }: FigureRow): number => estimates[FIGURES.indexOf("success")]?.value ?? -1;
  const rows = [...groups.map(rowOf), ...(reference?.results.map(publishedRowOf) ?? [])];
  return (
    <FigureTable
      title="Leaderboard"
      subject="Agent"
      caption={reference ? `${CAPTION} ${describeReference(reference)}` : CAPTION}
      warnings={reference?.warnings}
      footnotes={EXPLAINED.map((figure) => `${FIGURE_NAMES[figure]} is ${MEANINGS[figure]}`)}
      columns={COLUMNS}
      rows={rows.sort((a, b) => successOf(b) - successOf(a))}
      groups={[...groups.keys()]}
    >
      <dl class="meanings">
        {EXPLAINED.map((figure) => (
          <div key={figure} class={figure}>
            <dt>{FIGURE_NAMES[figure]}</dt> <dd>is {MEANINGS[figure]}</dd>
          </div>
        ))}
      </dl>
      {shared.length > 0 && (
        <p class="note">
          Conditions that all {reference && "your groups "}share: <Settings words={shared} />
        </p>
      )}
    </FigureTable>
  );
}

function rowOf(group: RankedGroup, rank: number): FigureRow {
  const cautions = cautionsOn(group);
  const notes = notesOn(group).filter((note) => !cautions.includes(note));
  return {
    label: `${rank + 1}. ${group.label}`,
    count: playedBy(group),
    group: rank,
    head: (
      <div class="ranked">
        <span class="rank">{rank + 1}</span>
        <div>
          <GroupName group={rank} href={linkTo("episodes", { group: rank })} />
          <p class="note">{printable([`${playedBy(group)}.`, ...notes].join(" "))}</p>
          <Cautions group={group} />
          {group.own.length > 0 && (
            <details class="note">
              <summary>Settings</summary>
              <Settings words={group.own} />
            </details>
          )}
        </div>
      </div>
    ),
    estimates: FIGURES.map((figure) => {
      const value = group[figure];
      return value === null ? null : { value, interval: group.intervals[figure], text: percent(value) };
    }),
    cells: FIGURES.map((figure) => [range(group.intervals[figure])]),
  };
}

function publishedRowOf(result: PublishedResult, index: number): FigureRow {
  return {
    label: `${publishedTag(index)}. ${result.name}`,
    count: publishedCount(result),
    group: undefined,
    head: (
      <div class="ranked">
        <span class="rank">{publishedTag(index)}</span>
        <span class="group-name">
          <Swatch group={undefined} />
          <span>
            {result.name} <span class="setting">{publishedCount(result)}</span>
          </span>
        </span>
      </div>
    ),
    estimates: FIGURES.map((figure) => {
      const value = figure === "budget_used" ? null : result[figure];
      return value === null ? null : { value, interval: null, text: percent(value) };
    }),
    cells: [],
  };
}
