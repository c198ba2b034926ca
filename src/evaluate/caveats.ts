// What a reader must be told beside a group's figures. It also runs in a browser.
import { groupBy } from "../common/group-by.js";
import { byText, counted, listed } from "../common/text.js";
import { MARKS, type Mark } from "../log/marks.js";
import type { Tally } from "./row.js";
import type { Interval } from "./stats/intervals.js";

/** What really ran, and how much of its success rests on episodes that were excused. */
export interface Caveats {
  /** Success if every episode that was set apart as a fault had been lost, or won. */
  success_bounds: Interval;
  /** How many episodes have each mark. */
  marks: Record<string, number>;
  models?: string[];
  agent_versions?: string[];
  generator_versions?: number[];
}

/** Of all of a group's rows, faults included. */
export function caveatsOf(rows: readonly Tally[]): Caveats {
  const share = (test: (row: Tally) => boolean): number => rows.filter(test).length / rows.length;
  const distinct = <Value>(key: keyof Caveats, values: (Value | undefined)[]): object => {
    const known = [...new Set(values)].filter((value) => value !== undefined);
    return known.length > 0 ? { [key]: known.sort((a, b) => byText(String(a), String(b))) } : {};
  };
  const marks = groupBy(rows.flatMap((row) => row.marks ?? []).sort(byText), (mark) => mark);
  return {
    success_bounds: [
      share(({ success, fault }) => success && fault === undefined),
      share(({ success, fault }) => success || fault !== undefined),
    ],
    marks: Object.fromEntries(marks.map((same) => [same[0]!, same.length])),
    ...distinct(
      "models",
      rows.flatMap((row) => row.models),
    ),
    ...distinct(
      "agent_versions",
      rows.map((row) => row.agent_version),
    ),
    ...distinct(
      "generator_versions",
      rows.map((row) => row.generator_version),
    ),
  };
}

/** A sentence for each mark and for each mixture, and none when all is as the condition says. */
export function describeCaveats({
  marks,
  models = [],
  agent_versions = [],
  generator_versions = [],
}: Caveats): string[] {
  return [
    ...Object.entries(marks).map(([mark, count]) => {
      const meaning = Object.hasOwn(MARKS, mark) ? `: ${MARKS[mark as Mark]}` : "";
      return `${counted(count, "episode")} marked ${mark}${meaning}.`;
    }),
    (models.length > 1 || (models.length > 0 && "other_model" in marks)) &&
      `Answered by ${listed(models, "and")}.`,
    agent_versions.length > 1 && `Mixes versions ${listed(agent_versions, "and")} of the program.`,
    generator_versions.length > 1 &&
      `Mixes maps of generator versions ${listed(generator_versions.map(String), "and")}.`,
  ].filter((note) => typeof note === "string");
}
