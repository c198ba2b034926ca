import { stringify } from "csv-stringify/sync";
import { groupBy } from "../../common/group-by.js";
import { counted } from "../../common/text.js";
import { fileNamesOf } from "../../conditions/condition.js";
import { paragraph } from "../../evaluate/format/columns.js";
import { describeConditions } from "../../evaluate/format/conditions.js";
import type { OutputOptions } from "../../evaluate/format/output.js";
import type { Subject } from "../../evaluate/row.js";
import { type Estimate, estimateTokens } from "../../run/estimate.js";
import type { Pending } from "../../run/pending.js";

interface PlannedRow extends Subject, Estimate {
  map_id: string;
  replicate: number;
}

/** What `--dry-run` prints: the episodes that are left, and about how many tokens they would take. */
export function formatPlan(pending: readonly Pending[], format: OutputOptions["format"]): string[] {
  const arms = groupBy(pending, ({ slot }) => slot.arm.id).map(rowsOf);
  const rows = arms.flat();
  if (format === "jsonl") return rows.map((row) => `${JSON.stringify(row)}\n`);
  if (format === "csv")
    return [
      stringify(rows, {
        header: true,
        columns: [...new Set(rows.flatMap(Object.keys))],
        escape_formulas: true,
      }),
    ];
  if (format === "json") return [`${JSON.stringify({ episodes: rows, ...sumOf(rows) })}\n`];
  return rows.length === 0 ? [] : tableLines(arms).map((line) => `${line}\n`);
}

function rowsOf(ofOneArm: readonly Pending[]): PlannedRow[] {
  const { arm } = ofOneArm[0]!.slot;
  const condition = { ...arm.setup.condition, ...arm.agent.settings };
  const file_names = fileNamesOf(arm.flags);
  const subject = {
    agent: arm.spec.label,
    suite: arm.setup.suite.name,
    condition,
    ...(file_names && { file_names }),
  };
  return groupBy(ofOneArm, ({ slot }) => slot.map.id).flatMap((repeats) => {
    const estimate = estimateTokens(arm, repeats[0]!.slot.map);
    return repeats.map(({ slot }) => ({
      ...subject,
      map_id: slot.map.id,
      replicate: slot.replicate,
      ...estimate,
    }));
  });
}

function tableLines(arms: readonly PlannedRow[][]): string[] {
  const { shared, differing } = describeConditions(arms.map(([first]) => first!));
  const sections = arms.flatMap((rows, index) => {
    const maps = groupBy(rows, (row) => row.map_id).map(
      (repeats) => repeats[0]!.map_id + (repeats.length > 1 ? `×${repeats.length}` : ""),
    );
    const name = [rows[0]!.agent, ...differing[index]!].join(" ");
    return [...paragraph(`${name}: ${costOf(rows)}`, 0, 4), ...paragraph(maps.join(", "), 2), ""];
  });
  const all = arms.flat();
  const caveat =
    "The first count is for as many steps as frontier_revisit takes, one a turn, and the second for the whole " +
    "step budget. Batches lower both, and reasoning adds to them.";
  return [
    ...paragraph(`Conditions: ${shared.join(", ")}`, 0, 2),
    "",
    ...sections,
    ...paragraph(`In all: ${costOf(all)}.`),
    ...(sumOf(all).tokens > 0 ? paragraph(caveat) : []),
  ];
}

function costOf(rows: readonly PlannedRow[]): string {
  const { tokens, tokens_at_full_budget: most } = sumOf(rows);
  const rough = (count: number): string => count.toLocaleString("en", { maximumSignificantDigits: 2 });
  return `${counted(rows.length, "episode")}, ${tokens === 0 ? "0" : `roughly ${rough(tokens)} to ${rough(most)}`} tokens`;
}

function sumOf(rows: readonly Estimate[]): Estimate {
  const sum = (field: keyof Estimate): number => rows.reduce((all, row) => all + row[field], 0);
  return { tokens: sum("tokens"), tokens_at_full_budget: sum("tokens_at_full_budget") };
}
