import type { VNode } from "preact";
import { counted, printable } from "../../../../common/text.js";
import { FIGURE_NAMES, MEANINGS, notesOn, percent, range } from "../../../../evaluate/format/wording.js";
import { byFigure } from "../../../../evaluate/stats/figures.js";
import type { RankedGroup } from "../../data.js";
import { GroupName, Settings } from "../labels.js";
import { linkTo } from "../route.js";
import { useReport } from "../store.js";
import { type FigureRow, FigureTable } from "./figure-table.js";

export function Leaderboard(): VNode {
  const { groups, shared } = useReport();
  return (
    <FigureTable
      title="Leaderboard"
      subject="Agent"
      caption="Ranked by success, since quitting early can lower an error rate. Bars are 95% intervals."
      rows={groups.map(rowOf)}
      domains={byFigure(() => [0, 1])}
    >
      <dl class="meanings">
        {(Object.keys(MEANINGS) as (keyof typeof MEANINGS)[]).map((figure) => (
          <div key={figure} class={figure}>
            <dt>{FIGURE_NAMES[figure]}</dt> <dd>is {MEANINGS[figure]}</dd>
          </div>
        ))}
      </dl>
      {shared.length > 0 && (
        <p class="note">
          Conditions that all share: <Settings words={shared} />
        </p>
      )}
    </FigureTable>
  );
}

function rowOf(group: RankedGroup, rank: number): FigureRow {
  const played = `${counted(group.episodes, "episode")}${group.maps < group.episodes ? ` on ${counted(group.maps, "map")}` : ""}.`;
  return {
    label: `${rank + 1}. ${group.label}`,
    group: rank,
    head: (
      <div class="ranked">
        <span class="rank">{rank + 1}</span>
        <div>
          <GroupName group={rank} href={linkTo("episodes", { group: rank })} />
          <p class="note">{printable([played, ...notesOn(group)].join(" "))}</p>
          {group.own.length > 0 && (
            <details class="note">
              <summary>Settings</summary>
              <Settings words={group.own} />
            </details>
          )}
        </div>
      </div>
    ),
    estimates: byFigure((figure) => {
      const interval = group.intervals[figure];
      return interval && { value: group[figure]!, interval };
    }),
    cells: byFigure((figure) => [
      <div class="value" key={figure}>
        <b>{percent(group[figure])}</b> <small>{range(group.intervals[figure])}</small>
      </div>,
    ]),
  };
}
