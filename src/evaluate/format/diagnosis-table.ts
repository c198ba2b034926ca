import { counted, printable } from "../../common/text.js";
import { describeCaveats } from "../caveats.js";
import { CAUSE_NAMES, CAUSES } from "../diagnose/causes.js";
import { FEWEST_ERRORS } from "../diagnose/diagnose.js";
import type { GroupDiagnosis } from "../diagnose/groups.js";
import { paragraph, RULE } from "./columns.js";
import { describeConditions } from "./conditions.js";
import { type Fact, factsOf, LEAST_SHOWN, legendOf, meaningOf } from "./diagnosis-text.js";
import { codeBlock, codeSpan, markdownRow, markdownText } from "./markdown.js";
import { percent } from "./wording.js";

const LABEL_WIDTH = 10;

/** What is said of a group, whatever the format. */
interface Section {
  name: string;
  facts: Fact[];
  causes: [share: string, name: string, meaning: string][];
  advice: string;
  command: string | null;
}

export function diagnosisTable(groups: readonly GroupDiagnosis[]): string {
  const entry = (label: string, text: string): string[] =>
    paragraph(text, LABEL_WIDTH).map((line, index) =>
      index === 0 ? `  ${label}`.padEnd(LABEL_WIDTH) + line.slice(LABEL_WIDTH) : line,
    );
  const body = sectionsOf(groups).flatMap(({ name, facts, causes, advice, command }) => [
    RULE,
    ...paragraph(name, 0, 2),
    ...facts.flatMap(([label, text]) => entry(label, text)),
    ...causes.map(([share, cause, meaning]) => `${share.padStart(8)}  ${cause.padEnd(15)}${meaning}`),
    ...entry("Next", advice),
    // On one line, however long, so that it can be copied.
    ...(command === null ? [] : [`    ${printable(command)}`]),
  ]);
  const { shared } = describeConditions(groups);
  const title = shared.length > 0 ? paragraph(`Conditions: ${shared.join(", ")}`, 0, 2) : [];
  return `${[...title, ...body, RULE, ...legendOf(groups).flatMap((line) => paragraph(line, 0, 2))].join("\n")}\n`;
}

export function diagnosisMarkdown(groups: readonly GroupDiagnosis[]): string {
  const body = sectionsOf(groups).flatMap(({ name, facts, causes, advice, command }) => [
    `### ${codeSpan(name)}`,
    facts.map(([label, text]) => `- **${label}**: ${markdownText(text)}`).join("\n"),
    causes.length > 0 &&
      [["Share", "Cause", "What it means"], ["---:", "---", "---"], ...causes].map(markdownRow).join("\n"),
    `**Next**: ${advice}`,
    command !== null && codeBlock(command, "sh"),
  ]);
  const { shared } = describeConditions(groups);
  const title = shared.length > 0 && `Conditions: ${codeSpan(shared.join(", "))}`;
  return `${[title, ...body, ...legendOf(groups)].filter(Boolean).join("\n\n")}\n`;
}

function sectionsOf(groups: readonly GroupDiagnosis[]): Section[] {
  const { labels } = describeConditions(groups);
  return groups.map((group, index) => {
    const { episodes, faults, causes, advice, command } = group;
    const leftOut = faults > 0 ? `; ${faults} more cut short by a fault or a stop, and not counted` : "";
    const shown = CAUSE_NAMES.filter(
      (cause) => group.errors >= FEWEST_ERRORS && (causes[cause] ?? 0) >= LEAST_SHOWN,
    );
    return {
      name: `${labels[index]} (${counted(episodes, "episode")}${leftOut})`,
      facts: [...(episodes > 0 ? factsOf(group) : []), ...notesOf(group)],
      causes: shown
        .sort((a, b) => causes[b]! - causes[a]!)
        .map((cause) => [percent(causes[cause]!), CAUSES[cause].name, meaningOf(cause)]),
      advice: advice.split("\n")[0]!,
      command,
    };
  });
}

function notesOf(group: GroupDiagnosis): Fact[] {
  const notes = describeCaveats(group);
  return notes.length > 0 ? [["Note", notes.join(" ")]] : [];
}
