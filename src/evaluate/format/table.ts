import { ERROR_KINDS } from "../../trace/verdicts.js";
import type { Group } from "../groups.js";
import { FIGURES } from "../stats/figures.js";
import type { Fits } from "../stats/fits.js";
import { cellsIn, labelled, paragraph, RULE } from "./columns.js";
import { describeConditions, ownSettingsText } from "./conditions.js";
import { describeFit, FIGURE_NAMES, inPlayOf, MEANINGS, notesOn, percent, range } from "./wording.js";

const WIDTHS = [8, 10, 11, 13, 14];
const HEADER = [
  cellsIn(WIDTHS, ["", "", "budget", "exploration", "exploitation"]),
  labelled("agent", cellsIn(WIDTHS, ["episodes", "success", "used", "error", "error"]))!,
];

interface Extras {
  fits: Fits | null;
  /** For each group, its parts by profile. */
  split?: Group[][];
  isLive?: boolean;
}

/** The scores as a person reads them, in 80 columns. No name is ever cut: a long one gets its own line. */
export function formatTable(groups: readonly Group[], { fits, split, isLive = false }: Extras): string {
  const { shared, differing, own } = describeConditions(groups);
  const body = groups.flatMap((group, index) => {
    const notes = [...notesOn(group, isLive), ...ownSettingsText(own[index]!)].join(" ");
    return [
      ...(split && index > 0 ? [""] : []),
      ...figureLines(group, group.agent, differing[index]!.join(", ")),
      ...(notes ? paragraph(notes, 2) : []),
      ...(split?.[index] ?? []).flatMap((part) => figureLines(part, levelsOf(part), "", 2)),
    ];
  });
  const title = shared.length > 0 ? [...paragraph(`Conditions: ${shared.join(", ")}`, 0, 2), ""] : [];
  return `${[...title, ...HEADER, RULE, ...body, RULE, ...legend(groups, isLive), ...fitLines(fits)].join("\n")}\n`;
}

function levelsOf({ profile = {} }: Group): string {
  return Object.entries(profile)
    .map(([demand, level]) => `${demand}=${level ?? "unstated"}`)
    .join(", ");
}

/** The figures beside the name, and their intervals beside the condition. */
function figureLines(group: Group, name: string, condition: string, indent = 0): string[] {
  const figures = cellsIn(WIDTHS, [String(group.episodes), ...FIGURES.map((key) => percent(group[key]))]);
  const intervals = cellsIn(WIDTHS, ["", ...FIGURES.map((key) => range(group.intervals[key]))]);
  const first = labelled(" ".repeat(indent) + name, figures);
  const second = condition ? labelled(`  ${condition}`, intervals) : intervals;
  return [
    ...(first ? [first] : [...paragraph(name, indent, indent + 2), figures]),
    ...(second === undefined ? [intervals, ...paragraph(condition, 2)] : [second]),
  ].filter(Boolean);
}

function legend(groups: readonly Group[], isLive: boolean): string[] {
  const hasNull = groups.some((group) => FIGURES.some((figure) => group[figure] === null));
  const meanings = Object.entries(MEANINGS) as [keyof typeof MEANINGS, string][];
  return [
    `Ranked by success, with 95% intervals underneath.${hasNull ? " N/A: nothing to count." : ""}`,
    ...meanings.map(([figure, meaning]) => `${FIGURE_NAMES[figure]}: ${meaning}`),
    wordOnEndings(groups, isLive),
  ];
}

function wordOnEndings(groups: readonly Group[], isLive: boolean): string {
  if (groups.some((group) => group.ended_early > inPlayOf(group, isLive)))
    return "An episode that ends early is a failure, and quitting can lower an error rate.";
  if (groups.some((group) => group.faults > 0 || inPlayOf(group, isLive) > 0))
    return "Some episodes are unfinished, so these figures are not final.";
  const isWhole = groups.every((group) => group.never_started === 0);
  return `No episode ended early${isWhole ? ", and every planned one was started" : ""}.`;
}

function fitLines(fits: Fits | null): string[] {
  if (!fits?.exploration && !fits?.exploitation) return [];
  const caution = fits.exploration?.caution ?? fits.exploitation?.caution;
  return [
    "",
    "Success against log10 of each error rate:",
    ...ERROR_KINDS.flatMap((kind) => paragraph(`${kind}: ${describeFit(fits[kind])}`, 2, 4)),
    ...(caution ? paragraph(caution, 2) : []),
  ];
}
