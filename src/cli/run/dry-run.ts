import { groupBy } from "../../common/group-by.js";
import { counted } from "../../common/text.js";
import { fileNamesOf } from "../../conditions/condition.js";
import { paragraph } from "../../evaluate/format/columns.js";
import { describeConditions, ownSettingsText } from "../../evaluate/format/conditions.js";
import { csvOf } from "../../evaluate/format/csv.js";
import { jsonDocument, jsonLines, type OutputOptions } from "../../evaluate/format/output.js";
import { describeCostSource, dollars } from "../../evaluate/format/wording.js";
import type { Subject } from "../../evaluate/row.js";
import { type Estimate, estimateArm, sumOf } from "../../run/estimate.js";
import type { RunFolder } from "../../run/folder.js";
import type { Pending } from "../../run/pending.js";
import { episodesOf } from "../../run/played.js";

interface PlannedRow extends Subject, Estimate {
  map_id: string;
  replicate: number;
}

const WITHOUT_PILOT =
  "With nothing played, a range runs from as many steps as frontier_revisit takes, one a turn, to the whole step " +
  "budget, and the split is of its low end. Batches lower it, and reasoning adds to it. Play --limit 5 into " +
  "the same folder for an estimate from the agent's own episodes.";

/** What `--dry-run` prints: the episodes that are left, and about how many tokens and dollars they would take. */
export async function formatPlan(
  pending: readonly Pending[],
  folder: RunFolder,
  format: OutputOptions["format"],
): Promise<string[]> {
  const arms = await Promise.all(
    groupBy(pending, ({ slot }) => slot.arm.id).map((left) => rowsOf(left, folder)),
  );
  const rows = arms.flat();
  if (format === "jsonl") return [...jsonLines(rows)];
  if (format === "csv") {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    return [csvOf(rows, { header: true, columns })];
  }
  if (format === "json") {
    const groups = arms.map((own) => {
      const { map_id: _, replicate: __, ...first } = own[0]!;
      return { ...first, episodes: own.length, ...sumOf(own) };
    });
    return [...jsonDocument(rows, { groups, ...sumOf(rows) })];
  }
  return rows.length === 0 ? [] : tableLines(arms).map((line) => `${line}\n`);
}

async function rowsOf(ofOneArm: readonly Pending[], folder: RunFolder): Promise<PlannedRow[]> {
  const { arm } = ofOneArm[0]!.slot;
  const condition = { ...arm.setup.condition, ...arm.agent.settings };
  const file_names = fileNamesOf(arm.flags);
  const subject = {
    agent: arm.spec.label,
    suite: arm.setup.suite.name,
    condition,
    ...(file_names && { file_names }),
  };
  const slots = groupBy(ofOneArm, ({ slot }) => slot.map.id).flatMap((repeats) =>
    repeats.map(({ slot }) => slot),
  );
  const played = arm.spec.kind === "baseline" ? [] : episodesOf(arm, folder);
  const estimates = await estimateArm(
    arm,
    slots.map(({ map }) => map),
    played,
  );
  return slots.map(({ map, replicate }, index) => ({
    ...subject,
    map_id: map.id,
    replicate,
    ...estimates[index]!,
  }));
}

function tableLines(arms: readonly PlannedRow[][]): string[] {
  const { shared, differing, own } = describeConditions(arms.map(([first]) => first!));
  const sections = arms.flatMap((rows, index) => {
    const maps = groupBy(rows, (row) => row.map_id).map(
      (repeats) => repeats[0]!.map_id + (repeats.length > 1 ? `×${repeats.length}` : ""),
    );
    const name = [rows[0]!.agent, ...differing[index]!].join(" ");
    return [
      ...paragraph(`${name}: ${rangesOf(rows)}`, 0, 4),
      ...[...ownSettingsText(own[index]!), ...detailsOf(rows)].flatMap((detail) => paragraph(detail, 2, 4)),
      ...paragraph(maps.join(", "), 2),
      "",
    ];
  });
  const all = arms.flat();
  return [
    ...paragraph(`Conditions: ${shared.join(", ")}`, 0, 2),
    "",
    ...sections,
    ...paragraph(`In all: ${rangesOf(all)}.`),
    ...(all.some((row) => row.tokens > 0 && row.based_on === 0) ? paragraph(WITHOUT_PILOT) : []),
  ];
}

const twoDigits = (amount: number): number => Number(amount.toPrecision(2));
const rough = (count: number): string => twoDigits(count).toLocaleString("en");
const roughDollars = (amount: number): string => dollars(twoDigits(amount)).replace(/\.00$/, "");

function rangesOf(rows: readonly PlannedRow[]): string {
  const { tokens_low, tokens_high, cost_usd_low, cost_usd_high } = sumOf(rows);
  return [
    counted(rows.length, "episode"),
    tokens_high > 0
      ? `roughly ${rough(tokens_low)} to ${rough(tokens_high)} tokens`
      : !cost_usd_high && "0 tokens",
    cost_usd_high && `${roughDollars(cost_usd_low!)} to ${roughDollars(cost_usd_high)}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function detailsOf(rows: readonly PlannedRow[]): string[] {
  const { based_on, cost_source } = rows[0]!;
  const { tokens, input_tokens, cached_tokens, output_tokens, cost_usd } = sumOf(rows);
  if (tokens === 0 && !cost_usd) return [];
  return [
    based_on > 0 && `Projected from ${counted(based_on, "episode")} in the folder.`,
    tokens > 0 &&
      `About ${rough(input_tokens)} tokens in, ${rough(cached_tokens)} of them cached, and ${rough(output_tokens)} out.`,
    cost_usd === null
      ? "No price is known: give --price for dollars."
      : `About ${roughDollars(cost_usd)}, ${describeCostSource(cost_source)}.`,
  ].filter((detail) => detail !== false);
}
