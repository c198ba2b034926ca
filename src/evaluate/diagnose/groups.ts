import { byText } from "../../common/text.js";
import { type Caveats, caveatsOf } from "../caveats.js";
import { groupKey, membersByGroup } from "../groups.js";
import { type Row, type ScoredEpisode, type Subject, subjectOf } from "../row.js";
import { countedRows } from "../stats/figures.js";
import { diagnose, type EpisodeDiagnosis, type Findings } from "./diagnose.js";

/** What to try next. */
export interface Advice {
  /** A few sentences, and on a last line of its own the command, if there is one. */
  advice: string;
  /** The `forage run` command whose extra arm would test the diagnosis, quoted for a shell. */
  command: string | null;
}

/** Only a run's folder knows the command, so whoever can read that gives the advice. */
export type Adviser = (findings: Findings, member: ScoredEpisode) => Promise<Advice>;

export interface GroupDiagnosis extends Subject, Findings, Caveats, Advice {
  /** Episodes cut short by a provider or a machine. They are in no figure, and not listed. */
  faults: number;
}

export interface Diagnosis {
  /** Fewest failures first. */
  groups: GroupDiagnosis[];
  /** In the order given. `group` is an index into `groups`. */
  episodes: (Pick<Row, "id" | "agent" | "map_id"> & { group: number } & EpisodeDiagnosis)[];
}

/** Diagnoses each agent under each condition apart. The order of the episodes changes no figure. */
export async function diagnoseGroups(all: readonly ScoredEpisode[], advise: Adviser): Promise<Diagnosis> {
  const byRow = new Map(all.map((episode) => [episode.row, episode]));
  const diagnosed = new Map<Row, EpisodeDiagnosis>();
  const groups: GroupDiagnosis[] = [];
  for (const members of membersByGroup(all).values()) {
    const rows = countedRows(members.map(({ row }) => row));
    const { findings, episodes } = diagnose(rows.map((row) => byRow.get(row)!));
    for (const [index, row] of rows.entries()) diagnosed.set(row, episodes[index]!);
    groups.push({
      ...subjectOf(members[0]!.row),
      ...findings,
      faults: members.length - rows.length,
      ...caveatsOf(members.map(({ row }) => row)),
      ...(await advise(findings, members[0]!)),
    });
  }
  groups.sort((a, b) => failureRateOf(a) - failureRateOf(b) || byText(groupKey(a), groupKey(b)));
  const numbers = new Map(groups.map((group, index) => [groupKey(group), index]));
  const episodes = all.flatMap(({ row }) => {
    const { id, agent, map_id } = row;
    const diagnosis = diagnosed.get(row);
    return diagnosis ? [{ id, agent, map_id, group: numbers.get(groupKey(row))!, ...diagnosis }] : [];
  });
  return { groups, episodes };
}

/** A group with no episode that counts gets more than any rate, and so comes last. */
function failureRateOf({ stages, episodes }: Findings): number {
  return episodes === 0 ? 2 : Object.values(stages).reduce((sum, count) => sum + count) / episodes;
}
