import { InputError } from "../../common/errors.js";
import { choose, decimalNumber } from "../../common/flag-values.js";
import { groupBy } from "../../common/group-by.js";
import { quote } from "../../common/text.js";
import { roundDollars } from "../../log/cost.js";
import { type Caveats, caveatsOf } from "../caveats.js";
import { type Costs, costsOf } from "../costs.js";
import { STEP_FIGURE_NAMES, type StepFigure } from "../diagnose/causes.js";
import { type Measures, stepFigureOf } from "../diagnose/measures.js";
import { type Subject, subjectOf, type Tally } from "../row.js";
import { byFigure, countedRows, FIGURES, type Figure, meanOf } from "./figures.js";
import { type Difference, differencesOf, pairedMeans, pairedSamples } from "./intervals.js";
import { detectable, mapsNeeded } from "./power.js";

type Member = Subject & Tally;
type Members = readonly Member[];

/** How B stands to A: "unclear" while the interval holds zero, and null with nothing to count. */
type Standing = "better" | "worse" | "unclear" | null;

/** Its costs are those on the maps that both played. */
interface Side extends Subject, Caveats, Costs {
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
  /** The least difference that these maps would show four times in five. Null if there is none. */
  detectable: Record<Figure, number | null>;
  /** Only for the figures asked about: the maps in all that would show a difference of `detect` that often. */
  maps_needed?: Asked;
  detect?: Asked;
  /** Of playing both sides on the further maps, with as many repeats. Null unless both costs are known. */
  further_cost_usd?: Asked;
}

type Asked = Partial<Record<Figure, number | null>>;

type Measured = Tally & Measures;

/** In steps for an episode. `maps` is how many were paired. */
export type StepComparison = Record<StepFigure, Difference & { maps: number; standing: Standing }>;

export type WholeComparison = Comparison & StepComparison;

/** A difference in a figure, as a share. */
export interface Margin {
  figure: Figure;
  margin: number;
}

/** Two groups on the maps that both played, paired by content. Undefined if there are none. */
export function compareGroups(
  a: Members,
  b: Members,
  detect: readonly Margin[] = [],
): Comparison | undefined {
  const [mapsA, mapsB] = [mapsOf(a), mapsOf(b)];
  const shared = [...mapsA.keys()].filter((hash) => mapsB.has(hash));
  if (shared.length === 0) return undefined;
  const paired = (maps: Map<string, Member[]>): Member[][] => shared.map((hash) => maps.get(hash)!);
  const side = (members: Members, maps: Map<string, Member[]>): Side => {
    const rows = paired(maps).flat();
    const faults = members.filter((row) => row.fault !== undefined).length;
    return {
      ...subjectOf(rows[0]!),
      episodes: rows.length,
      unpaired_maps: maps.size - shared.length,
      faults,
      ...caveatsOf(members),
      ...costsOf(members.filter(({ map_hash }) => mapsA.has(map_hash) && mapsB.has(map_hash))),
    };
  };
  const samples = pairedSamples(paired(mapsA), paired(mapsB));
  const differences = differencesOf(samples);
  const comparison = {
    ...differences,
    maps: shared.length,
    sides: { a: side(a, mapsA), b: side(b, mapsB) },
    standing: byFigure((figure) => standingOf(figure, differences[figure])),
    detectable: byFigure((figure) => detectable(samples, figure)),
  };
  if (detect.length === 0) return comparison;
  const asked = (answer: (margin: Margin) => number | null): Asked =>
    Object.fromEntries(detect.map((margin) => [margin.figure, answer(margin)]));
  const needed = asked(({ figure, margin }) => mapsNeeded(samples, shared.length, figure, margin));
  return {
    ...comparison,
    detect: asked(({ margin }) => margin),
    maps_needed: needed,
    further_cost_usd: asked(({ figure }) => costOfReaching(needed[figure] ?? null, comparison)),
  };
}

function costOfReaching(needed: number | null, { maps, sides: { a, b } }: Comparison): number | null {
  if (needed === null || a.cost_per_episode === null || b.cost_per_episode === null) return null;
  const forEachMap = (a.cost_per_episode * a.episodes + b.cost_per_episode * b.episodes) / maps;
  return roundDollars(Math.max(0, needed - maps) * forEachMap);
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

/** `compareGroups` and `compareSteps` in one. */
export function compareWhole(
  a: readonly (Member & Measures)[],
  b: readonly (Member & Measures)[],
): WholeComparison | undefined {
  const figures = compareGroups(a, b);
  return figures && { ...figures, ...compareSteps(a, b) };
}

/** Each side's replicates of every map that both played. */
export function pairedMaps<Item extends Tally>(a: readonly Item[], b: readonly Item[]): [Item[], Item[]][] {
  const others = mapsOf(b);
  return [...mapsOf(a)].flatMap(([hash, rows]) => (others.has(hash) ? [[rows, others.get(hash)!]] : []));
}

/** Reads each use of a flag, which may be a comma list. */
export function parseMargins(given: readonly string[], flag = "--fail-on", least = 0): Margin[] {
  return given
    .flatMap((list) => list.split(","))
    .map((text) => {
      const [name, margin, ...rest] = text.split(":");
      if (margin === undefined || rest.length > 0) {
        throw new InputError(`${flag} cannot be ${quote(text)}. Write FIGURE:MARGIN, such as success:0.05.`);
      }
      const word = name!.trim().toLowerCase().replaceAll("-", "_");
      const short = FIGURES.find((figure) => figure.startsWith(`${word}_`));
      return {
        figure: short ?? choose(`The figure of ${flag}`, word, FIGURES),
        margin: decimalNumber(`The margin of ${flag}`, margin, least, 1),
      };
    });
}

export function parseDetect(given: readonly string[]): Margin[] {
  const margins = parseMargins(given, "--detect", 0.001);
  const twice = groupBy(margins, ({ figure }) => figure).find((same) => same.length > 1);
  if (twice) throw new InputError(`--detect names ${twice[0]!.figure} twice. Give each figure one margin.`);
  return margins;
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
