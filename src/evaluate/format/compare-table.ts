import { counted } from "../../common/text.js";
import type { Comparison, Margin, WholeComparison } from "../stats/compare.js";
import { cellsIn, labelled, paragraph, RULE } from "./columns.js";
import { remarksOn, rowsOf, stepRowsOf } from "./compare-text.js";
import { describeConditions } from "./conditions.js";
import { codeSpan, markdownRow, markdownText } from "./markdown.js";

const HEADINGS = ["A", "B", "B - A", "95% interval", "verdict on B"];
const WIDTHS = [8, 8, 9, 19, 14];

export function comparisonTable(comparison: WholeComparison, regressions: readonly Margin[]): string {
  const lines = [
    ...sidesOf(comparison).flatMap(([letter, name]) => paragraph(`${letter}: ${name}`, 0, 3)),
    "",
    cellsIn(WIDTHS, HEADINGS),
    RULE,
    ...[rowsOf(comparison), stepRowsOf(comparison)].flatMap((rows) => [
      ...rows.map(([name, ...cells]) => labelled(name!, cellsIn(WIDTHS, cells))!),
      RULE,
    ]),
    ...remarksOn(comparison, regressions).flatMap((remark) => paragraph(remark)),
  ];
  return `${lines.join("\n")}\n`;
}

export function comparisonMarkdown(comparison: WholeComparison, regressions: readonly Margin[]): string {
  const lines = [
    ...sidesOf(comparison).map(([letter, name]) => `- **${letter}**: ${codeSpan(name)}`),
    "",
    markdownRow(["Figure", ...HEADINGS]),
    markdownRow(["---", "---:", "---:", "---:", "---:", "---"]),
    ...[...rowsOf(comparison), ...stepRowsOf(comparison)].map(markdownRow),
    ...remarksOn(comparison, regressions).flatMap((remark) => ["", markdownText(remark)]),
  ];
  return `${lines.join("\n")}\n`;
}

function sidesOf({ sides: { a, b } }: Comparison): [letter: string, name: string][] {
  const { labels } = describeConditions([a, b]);
  return [a, b].map(({ episodes }, index) => [
    "AB"[index]!,
    `${labels[index]} (${counted(episodes, "episode")})`,
  ]);
}
