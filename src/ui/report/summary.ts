import { groupBy } from "../../common/group-by.js";
import { PRODUCT_VERSION } from "../../common/package.js";
import { printable } from "../../common/text.js";
import { byLevel, type Demand } from "../../evaluate/demands.js";
import { describeConditions, settingsOf } from "../../evaluate/format/conditions.js";
import { type Group, groupEpisodes, groupKey, membersByGroup } from "../../evaluate/groups.js";
import type { Evaluation, Row } from "../../evaluate/row.js";
import { byMap, countedRows, pooledFigures } from "../../evaluate/stats/figures.js";
import { fitsOf } from "../../evaluate/stats/fits.js";
import { intervalsOf } from "../../evaluate/stats/intervals.js";
import { contrastsOf } from "./contrasts.js";
import type { Breakdown, FitPanel, Summary } from "./data.js";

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

/** Every figure on the page's first view. */
export function summarize({ episodes, errors }: Evaluation, title: string): Summary {
  const groups = groupEpisodes(episodes);
  const members = membersByGroup(episodes);
  const rows = groups.map((group) => members.get(groupKey(group))!.map(({ row }) => row));
  const { shared, differing, own } = describeConditions(groups);
  return {
    title,
    version: PRODUCT_VERSION,
    unread: errors.length,
    shared,
    groups: groups.map((group, index) => ({
      ...group,
      label: printable([group.agent, ...differing[index]!].join(", ")),
      differing: differing[index]!,
      own: own[index]!,
    })),
    panels: panelsOf(groups),
    breakdowns: AXES.map((axis) => breakDown(rows, axis)).filter(({ levels }) => levels.length > 1),
    contrasts: contrastsOf(groups, rows),
  };
}

function panelsOf(groups: readonly Group[]): FitPanel[] {
  const titles = settingsOf(groups).map((settings) => `${settings.get("suite")}, ${settings.get("world")}`);
  return groupBy(groups.keys(), (index) => titles[index])
    .filter((indexes) => indexes.length > 1)
    .map((indexes) => ({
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
