import { InputError } from "../../common/errors.js";
import { choose, decimalNumber } from "../../common/flag-values.js";
import { groupBy } from "../../common/group-by.js";
import { quote } from "../../common/text.js";
import { type Caveats, caveatsOf } from "../caveats.js";
import { STEP_FIGURE_NAMES, type StepFigure } from "../diagnose/causes.js";
import { type Measures, stepFigureOf } from "../diagnose/measures.js";
import type { Subject, Tally } from "../row.js";
import { byFigure, countedRows, FIGURES, type Figure, meanOf } from "./figures.js";
import { type Difference, pairedDifferences, pairedMeans } from "./intervals.js";

type Member = Subject & Tally;
type Members = readonly Member[];

/** How B stands to A: "unclear" while the interval holds zero, and null with nothing to count. */
type Standing = "better" | "worse" | "unclear" | null;

interface Side extends Subject, Caveats {
  /** On the maps that both played. */
  episodes: number;
  /** Maps that only this side played. */
  unpaired_maps: number;
  faults: number;
}

export interface Comparison extends Record<Figure, Difference> {
  /** How many maps both played. */
  maps: number;
  sides: { a: Side; b: Side };
  standing: Record<Figure, Standing>;
}

type Measured = Tally & Measures;

/** In steps for an episode. `maps` is how many were paired. */
export type StepComparison = Record<StepFigure, Difference & { maps: number; standing: Standing }>;

/** By how much B may be worse than A, as a share. */
export interface Margin {
  figure: Figure;
  margin: number;
}

/** Two groups on the maps that both played, paired by content. Undefined if there are none. */
export function compareGroups(a: Members, b: Members): Comparison | undefined {
  const [mapsA, mapsB] = [mapsOf(a), mapsOf(b)];
  const shared = [...mapsA.keys()].filter((hash) => mapsB.has(hash));
  if (shared.length === 0) return undefined;
  const paired = (maps: Map<string, Member[]>): Member[][] => shared.map((hash) => maps.get(hash)!);
  const side = (members: Members, maps: Map<string, Member[]>): Side => {
    const rows = paired(maps).flat();
    const { agent, suite, condition, file_names } = rows[0]!;
    const faults = members.filter((row) => row.fault !== undefined).length;
    return {
      agent,
      suite,
      condition,
      file_names,
      episodes: rows.length,
      unpaired_maps: maps.size - shared.length,
      faults,
      ...caveatsOf(members),
    };
  };
  const differences = pairedDifferences(paired(mapsA), paired(mapsB));
  return {
    ...differences,
    maps: shared.length,
    sides: { a: side(a, mapsA), b: side(b, mapsB) },
    standing: byFigure((figure) => standingOf(figure, differences[figure])),
  };
}

/** Each figure pairs the maps on which both sides have it, with a map's replicates as their mean. */
export function compareSteps(a: readonly Measured[], b: readonly Measured[]): StepComparison {
  const [mapsA, mapsB] = [mapsOf(a), mapsOf(b)];
  const entries = STEP_FIGURE_NAMES.map((figure) => {
    const meanOn = (rows: Measured[] = []): number | null =>
      meanOf(rows.map((row) => stepFigureOf(figure, row)));
    const pairs = [...mapsA].flatMap(([hash, rows]) => {
      const [ofA, ofB] = [meanOn(rows), meanOn(mapsB.get(hash))];
      return ofA === null || ofB === null ? [] : [[ofA, ofB] as const];
    });
    const difference = pairedMeans(pairs);
    return [figure, { ...difference, maps: pairs.length, standing: standingOf(figure, difference) }];
  });
  return Object.fromEntries(entries);
}

/** Both of those at once. */
export function compareWhole(
  a: readonly (Member & Measures)[],
  b: readonly (Member & Measures)[],
): (Comparison & StepComparison) | undefined {
  const figures = compareGroups(a, b);
  return figures && { ...figures, ...compareSteps(a, b) };
}

/** Each side's replicates of every map that both played. */
export function pairedMaps<Item extends Tally>(a: readonly Item[], b: readonly Item[]): [Item[], Item[]][] {
  const others = mapsOf(b);
  return [...mapsOf(a)].flatMap(([hash, rows]) => (others.has(hash) ? [[rows, others.get(hash)!]] : []));
}

/** Reads each `--fail-on`, which may be a comma list. */
export function parseMargins(given: readonly string[]): Margin[] {
  return given
    .flatMap((list) => list.split(","))
    .map((text) => {
      const [name, margin, ...rest] = text.split(":");
      if (margin === undefined || rest.length > 0) {
        throw new InputError(
          `--fail-on cannot be ${quote(text)}. Write FIGURE:MARGIN, such as success:0.05.`,
        );
      }
      const word = name!.trim().toLowerCase().replaceAll("-", "_");
      const short = FIGURES.find((figure) => figure.startsWith(`${word}_`));
      return {
        figure: short ?? choose("The figure of --fail-on", word, FIGURES),
        margin: decimalNumber("The margin of --fail-on", margin, 0, 1),
      };
    });
}

/** The margins that B misses even at the kindest end of the interval. */
export function regressionsOf(comparison: Comparison, margins: readonly Margin[]): Margin[] {
  return margins.filter(({ figure, margin }) => (harmOf(figure, comparison[figure])?.least ?? 0) > margin);
}

function standingOf(figure: Figure | StepFigure, difference: Difference): Standing {
  const harm = harmOf(figure, difference);
  return harm && (harm.least > 0 ? "worse" : harm.most < 0 ? "better" : "unclear");
}

/** By how much B is worse. Only of success is more better. */
function harmOf(
  figure: Figure | StepFigure,
  { interval }: Difference,
): { least: number; most: number } | null {
  if (!interval) return null;
  const [low, high] = interval;
  return figure === "success" ? { least: -high, most: -low } : { least: low, most: high };
}

function mapsOf<Item extends Tally>(members: readonly Item[]): Map<string, Item[]> {
  const maps = groupBy(countedRows(members), (row) => row.map_hash);
  return new Map(maps.map((rows) => [rows[0]!.map_hash, rows]));
}
