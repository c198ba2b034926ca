import { partsOf, type Remark, remarkAt } from "../../transcript/said.js";
import { paragraph } from "./columns.js";
import { describeSpan } from "./wording.js";

/** The lines to print under each step, asked for in rising order. Words that made several are printed once. */
export function wordsUnderSteps(remarks: readonly Remark[], indent: number): (step: number) => string[] {
  let printed: Remark | undefined;
  return (step) => {
    const remark = remarkAt(remarks, step);
    if (!remark || remark === printed) return [];
    printed = remark;
    const steps = describeSpan(remark);
    // The bar keeps the agent's lines from passing for forage's.
    return partsOf(remark)
      .flatMap(({ label, words }) => `${label}${steps}: ${words.replaceAll("\t", "  ")}`.split(/\r?\n/))
      .flatMap((line) => paragraph(line, indent + 2))
      .map((line) => `${" ".repeat(indent)}│${line.slice(indent + 1)}`.trimEnd());
  };
}
