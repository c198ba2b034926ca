import type { ComponentChildren, VNode } from "preact";
import { counted, listed } from "../../../../common/text.js";
import { STEP_FIGURE_NAMES, STEP_FIGURES } from "../../../../evaluate/diagnose/causes.js";
import { rowsOf, stepRowsOf } from "../../../../evaluate/format/compare-text.js";
import { FIGURE_NAMES } from "../../../../evaluate/format/wording.js";
import { FIGURES } from "../../../../evaluate/stats/figures.js";
import type { Contrast } from "../../data.js";
import { GroupName } from "../labels.js";
import { linkTo } from "../route.js";
import { useReport } from "../store.js";
import { type FigureColumn, type FigureRow, FigureTable } from "./figure-table.js";

const signed = new Intl.NumberFormat("en", { signDisplay: "exceptZero", maximumSignificantDigits: 3 }).format;

/** The two tables of a comparison. `wordsOf` gives the cells that `forage compare` prints. */
const RATES = {
  suffix: "",
  caption: "Paired differences in percentage points, on the maps that both played, with 95% intervals.",
  columns: FIGURES.map((key) => ({ key, name: FIGURE_NAMES[key] })),
  wordsOf: rowsOf,
  unit: 0.01,
};
const STEPS = {
  suffix: ", in steps",
  caption:
    "Paired differences in steps for an episode, with 95% intervals. Fewer is better. " +
    Object.values(STEP_FIGURES)
      .map(({ name, meaning }) => `${name}: ${meaning}.`)
      .join(" "),
  columns: STEP_FIGURE_NAMES.map((key) => ({ key, name: STEP_FIGURES[key].name })),
  wordsOf: stepRowsOf,
  unit: 1,
};
type Kind = typeof RATES | typeof STEPS;

interface DifferencesProps {
  title: string;
  contrasts: readonly Contrast[];
  children?: ComponentChildren;
}

export function Differences({ title, contrasts, children }: DifferencesProps): VNode {
  const { groups } = useReport();
  return (
    <>
      {[RATES, STEPS].map((kind) => (
        <FigureTable
          key={kind.suffix}
          title={title + kind.suffix}
          subject="Change"
          caption={kind.caption}
          columns={columnsOf(kind, contrasts)}
          rows={contrasts.map((contrast) => rowOf(kind, contrast, groups[contrast.b]!.label))}
          groups={contrasts.flatMap(({ a, b }) => [a, b])}
        >
          {kind === STEPS && children}
        </FigureTable>
      ))}
    </>
  );
}

function columnsOf({ columns, unit }: Kind, contrasts: readonly Contrast[]): FigureColumn[] {
  return columns.map(({ key, name }) => {
    const ends = contrasts.flatMap(
      ({ comparison }) => comparison[key].interval ?? comparison[key].difference ?? [],
    );
    const reach = 1.1 * Math.max(unit, ...ends.map(Math.abs));
    return { key, name, domain: [-reach, reach], tick: (value) => signed(value / unit) };
  });
}

function rowOf(kind: Kind, { a, b, change, comparison }: Contrast, label: string): FigureRow {
  const words = kind.wordsOf(comparison);
  const figures = kind.columns.map(({ key }) => ({
    maps: comparison.maps,
    standing: comparison.standing[key as keyof typeof comparison.standing],
    ...comparison[key],
  }));
  const maps = figures.map((figure) => figure.maps);
  return {
    label: `${b + 1}. ${label}`,
    count: `${change}, on ${new Set(maps).size > 1 ? `${listed(maps.map(String), "and")} maps` : counted(maps[0]!, "map")}`,
    group: b,
    head: (
      <>
        <GroupName group={b} />
        <p class="note">
          {kind === RATES ? <a href={linkTo("compare", { a, b })}>{change}</a> : change}, on{" "}
          {counted(comparison.maps, "map")}
        </p>
      </>
    ),
    estimates: figures.map(({ difference, interval }, column) =>
      difference === null ? null : { value: difference, interval, text: words[column]![3]! },
    ),
    cells: figures.map(({ standing, maps: paired }, column) => {
      const [, before, after, , interval, verdict] = words[column]!;
      return [
        standing ? interval! : "",
        <div class="value" key="below">
          {standing && <span class={`badge ${standing}`}>{verdict}</span>}{" "}
          <small>
            {before} → {after}
            {paired < comparison.maps && `, on ${counted(paired, "map")}`}
          </small>
        </div>,
      ];
    }),
  };
}
