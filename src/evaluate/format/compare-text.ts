import { counted, listed, printable } from "../../common/text.js";
import type { Comparison, Margin } from "../stats/compare.js";
import { FIGURES } from "../stats/figures.js";
import { cellsIn, labelled, paragraph, RULE } from "./columns.js";
import { describeConditions } from "./conditions.js";
import { FIGURE_NAMES, percent, STANDING_WORDS, signedPoints, signedRange } from "./wording.js";

const HEADINGS = ["A", "B", "B - A", "95% interval", "verdict on B"];
const WIDTHS = [8, 8, 9, 19, 14];

export function comparisonTable(comparison: Comparison, regressions: readonly Margin[]): string {
  const lines = [
    ...sidesOf(comparison).flatMap(([letter, name]) => paragraph(`${letter}: ${name}`, 0, 3)),
    "",
    cellsIn(WIDTHS, HEADINGS),
    RULE,
    ...rowsOf(comparison).map(([name, ...cells]) => labelled(name!, cellsIn(WIDTHS, cells))!),
    RULE,
    ...remarksOn(comparison, regressions).flatMap((remark) => paragraph(remark)),
  ];
  return `${lines.join("\n")}\n`;
}

export function comparisonMarkdown(comparison: Comparison, regressions: readonly Margin[]): string {
  const row = (cells: readonly string[]): string => `| ${cells.join(" | ").replaceAll("<", "&lt;")} |`;
  const lines = [
    ...sidesOf(comparison).map(([letter, name]) => `- **${letter}**: ${codeSpan(name)}`),
    "",
    row(["Figure", ...HEADINGS]),
    row(["---", "---:", "---:", "---:", "---:", "---"]),
    ...rowsOf(comparison).map(row),
    ...remarksOn(comparison, regressions).flatMap((remark) => ["", remark]),
  ];
  return `${lines.join("\n")}\n`;
}

/** Nothing in a code span is markup, as long as its fence is longer than any run of backticks inside. */
function codeSpan(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  return `${fence} ${printable(text)} ${fence}`;
}

function sidesOf({ sides: { a, b } }: Comparison): [letter: string, name: string][] {
  const { differing } = describeConditions([a, b]);
  return [a, b].map(({ agent, episodes }, index) => [
    "AB"[index]!,
    `${[agent, ...differing[index]!].join(", ")} (${counted(episodes, "episode")})`,
  ]);
}

function rowsOf(comparison: Comparison): string[][] {
  return FIGURES.map((figure) => {
    const { a, b, difference, interval } = comparison[figure];
    const standing = comparison.standing[figure];
    const paired = standing
      ? [signedPoints(difference!), signedRange(interval!), STANDING_WORDS[standing]]
      : [];
    return [FIGURE_NAMES[figure], percent(a), percent(b), ...(standing ? paired : ["N/A", "N/A", "N/A"])];
  });
}

function remarksOn({ maps, sides, standing }: Comparison, regressions: readonly Margin[]): string[] {
  const leftOut = Object.entries(sides).flatMap(([letter, { unpaired_maps: unpaired, faults }]) => [
    ...(unpaired > 0 ? [`${counted(unpaired, "map")} that only ${letter.toUpperCase()} played`] : []),
    ...(faults > 0 ? [`${counted(faults, "episode")} of ${letter.toUpperCase()} cut short by a fault`] : []),
  ]);
  const unclear = FIGURES.filter((figure) => standing[figure] === "unclear");
  const names = unclear.map((figure) => FIGURE_NAMES[figure].toLowerCase());
  const where = unclear.length === FIGURES.length ? "any figure" : listed(names, "or");
  return [
    `Paired on the ${counted(maps, "map")} that both played. Differences are in percentage points.`,
    ...(leftOut.length > 0 ? [`Left out: ${listed(leftOut, "and")}.`] : []),
    ...(unclear.length > 0 ? [`The data cannot tell A and B apart on ${where}.`] : []),
    ...regressions.map(describeRegression),
  ];
}

export function describeRegression({ figure, margin }: Margin): string {
  return `Regression: B's ${FIGURE_NAMES[figure].toLowerCase()} is surely worse than A's by more than ${margin}.`;
}
