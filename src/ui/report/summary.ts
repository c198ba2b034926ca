import { groupBy } from "../../common/group-by.js";
import { PRODUCT_VERSION } from "../../common/package.js";
import { listed, printable } from "../../common/text.js";
import { byLevel, type Demand } from "../../evaluate/demands.js";
import type { EpisodeDiagnosis } from "../../evaluate/diagnose/diagnose.js";
import { diagnoseGroups } from "../../evaluate/diagnose/groups.js";
import { measuresOf } from "../../evaluate/diagnose/measures.js";
import { departuresFromLeaderboard } from "../../evaluate/export/submission-rules.js";
import { describeConditions, settingsOf } from "../../evaluate/format/conditions.js";
import { type Group, groupEpisodes, groupKey, membersByGroup } from "../../evaluate/groups.js";
import type { Evaluation, Row, ScoredEpisode } from "../../evaluate/row.js";
import { byMap, countedRows, pooledFigures } from "../../evaluate/stats/figures.js";
import { fitsOf } from "../../evaluate/stats/fits.js";
import { intervalsOf } from "../../evaluate/stats/intervals.js";
import { suggestionFor } from "../../run/next-arm.js";
import { contrastsOf } from "./contrasts.js";
import type { Breakdown, FitPanel, RankedGroup, Reference, ReportSummary } from "./data.js";

interface Axis {
  title: string;
  /** Whose order the levels take. */
  demand: Demand;
  levelOf(row: Row): string | undefined;
}

const AXES: Axis[] = [
  { title: "Exploration demand", demand: "exploration", levelOf: (row) => row.profile?.exploration },
  { title: "Exploitation demand", demand: "exploitation", levelOf: (row) => row.profile?.exploitation },
  { title: "Tasks in the graph", demand: "tasks", levelOf: (row) => String(row.task_nodes) },
];

export interface Summarized {
  summary: ReportSummary;
  /** Of each episode, by its row. */
  diagnosed: Map<Row, EpisodeDiagnosis>;
}

/** Every figure of the page that is not worked out in the browser. */
export async function summarize(
  { episodes, errors }: Evaluation,
  title: string,
  published?: Omit<Reference, "warnings">,
): Promise<Summarized> {
  const groups = groupEpisodes(episodes);
  const byKey = membersByGroup(episodes);
  const members = groups.map((group) => byKey.get(groupKey(group))!);
  const { diagnoses, diagnosed } = await diagnoseAll(episodes, groups);
  const rows = members.map((own) => own.map(({ row }) => Object.assign({}, row, diagnosed.get(row))));
  const { shared, differing, labels, own } = describeConditions(groups);
  const ranked = groups.map((group, index) => ({
    ...group,
    label: printable(labels[index]!),
    differing: differing[index]!,
    own: own[index]!,
  }));
  const summary = {
    title: printable(title),
    version: PRODUCT_VERSION,
    unread: errors.length,
    shared,
    groups: ranked,
    panels: panelsOf(groups).filter((panel) => published || panel.groups.length > 1),
    breakdowns: AXES.map((axis) => breakDown(rows, axis)).filter(({ levels }) => levels.length > 1),
    contrasts: contrastsOf(groups, rows),
    diagnoses,
    reference: published ? { ...published, warnings: incomparable(ranked, members) } : null,
  };
  return { summary, diagnosed };
}

async function diagnoseAll(
  episodes: readonly ScoredEpisode[],
  groups: readonly Group[],
): Promise<Pick<ReportSummary, "diagnoses"> & Pick<Summarized, "diagnosed">> {
  // The command would put the user's paths into a page that is meant for sharing.
  const all = await diagnoseGroups(episodes, async (findings, { row }) => ({
    advice: suggestionFor(findings, row).advice.join(" "),
    command: null,
  }));
  const byKey = new Map(all.groups.map((group) => [groupKey(group), group]));
  const counted = all.episodes.values();
  return {
    diagnoses: groups.map((group) => byKey.get(groupKey(group))!),
    diagnosed: new Map(
      episodes.map(({ row, play }) => [
        row,
        row.fault === undefined ? counted.next().value! : { ...measuresOf(play(), row), errors: [] },
      ]),
    ),
  };
}

/** A statement for each set of groups that depart from the leaderboard's conditions in the same ways. */
function incomparable(groups: readonly RankedGroup[], members: readonly ScoredEpisode[][]): string[] {
  const reasons = members.map((own) => departuresFromLeaderboard(own).join("; "));
  const departing = [...members.keys()].filter((rank) => reasons[rank] !== "");
  return groupBy(departing, (rank) => reasons[rank]).map((ranks) => {
    const why = reasons[ranks[0]!];
    if (ranks.length === 1)
      return printable(`${groups[ranks[0]!]!.label} is not comparable with the published results: ${why}.`);
    const numbers = ranks.map((rank) => String(rank + 1));
    const who =
      ranks.length === groups.length ? "The groups here" : `The groups ranked ${listed(numbers, "and")}`;
    return printable(`${who} are not comparable with the published results. For each, ${why}.`);
  });
}

function panelsOf(groups: readonly Group[]): FitPanel[] {
  const titles = settingsOf(groups).map((settings) => `${settings.get("suite")}, ${settings.get("world")}`);
  return groupBy(groups.keys(), (index) => titles[index]).map((indexes) => ({
    title: printable(titles[indexes[0]!]!),
    groups: indexes,
    fits: fitsOf(indexes.map((index) => groups[index]!)),
  }));
}

function breakDown(rowsOfGroups: readonly Row[][], { title, demand, levelOf }: Axis): Breakdown {
  const points = rowsOfGroups.flatMap((rows, group) =>
    groupBy(countedRows(rows).filter(levelOf), levelOf).map((part) => ({
      group,
      level: printable(levelOf(part[0]!)!),
      episodes: part.length,
      ...pooledFigures(part),
      intervals: intervalsOf(byMap(part)),
    })),
  );
  points.sort((a, b) => byLevel(demand, a.level, b.level));
  return { title, levels: [...new Set(points.map(({ level }) => level))], points };
}
