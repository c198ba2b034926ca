import type { VNode } from "preact";
import { counted } from "../../../../common/text.js";
import { percent, STANDING_WORDS, signedPoints, signedRange } from "../../../../evaluate/format/wording.js";
import { byFigure, type Figure } from "../../../../evaluate/stats/figures.js";
import type { Interval } from "../../../../evaluate/stats/intervals.js";
import type { Contrast } from "../../data.js";
import { GroupName } from "../labels.js";
import { linkTo } from "../route.js";
import { useReport } from "../store.js";
import { type FigureRow, FigureTable } from "./figure-table.js";

export function Differences({ title, contrasts }: { title: string; contrasts: readonly Contrast[] }): VNode {
  const { groups } = useReport();
  const aroundZero = (figure: Figure): Interval => {
    const ends = contrasts.flatMap(({ comparison }) => comparison[figure].interval ?? []);
    const reach = 1.1 * Math.max(0.01, ...ends.map(Math.abs));
    return [-reach, reach];
  };
  return (
    <FigureTable
      title={title}
      subject="Change"
      caption="Paired differences in percentage points, on the maps that both played, with 95% intervals."
      rows={contrasts.map((contrast) => rowOf(contrast, groups[contrast.b]!.label))}
      domains={byFigure(aroundZero)}
    />
  );
}

function rowOf({ a, b, change, comparison }: Contrast, label: string): FigureRow {
  return {
    label: `${label} (${change})`,
    group: b,
    head: (
      <>
        <GroupName group={b} />
        <p class="note">
          <a href={linkTo("compare", { a, b })}>{change}</a>, on {counted(comparison.maps, "map")}
        </p>
      </>
    ),
    estimates: byFigure((figure) => {
      const { difference, interval } = comparison[figure];
      return interval && { value: difference!, interval };
    }),
    cells: byFigure((figure) => {
      const { a: before, b: after, difference, interval } = comparison[figure];
      const standing = comparison.standing[figure];
      return [
        <div class="value" key="above">
          <b>{difference === null ? "N/A" : signedPoints(difference)}</b>{" "}
          <small>{interval && signedRange(interval)}</small>
        </div>,
        <div class="value" key="below">
          {standing && <span class={`badge ${standing}`}>{STANDING_WORDS[standing]}</span>}{" "}
          <small>
            {percent(before)} → {percent(after)}
          </small>
        </div>,
      ];
    }),
  };
}
