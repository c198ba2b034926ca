// The words of a comparison, for a terminal, Markdown and the report's page.
import { counted, listed } from "../../common/text.js";
import { STEP_FIGURE_NAMES, STEP_FIGURES } from "../diagnose/causes.js";
import type { Comparison, Margin, StepComparison, WholeComparison } from "../stats/compare.js";
import { FIGURES, type Figure } from "../stats/figures.js";
import {
  cautionsOn,
  describeBounds,
  describeCosts,
  dollars,
  FIGURE_NAMES,
  percent,
  STANDING_WORDS,
  signedPoints,
  signedRange,
  stepCount,
  thousands,
} from "./wording.js";

export function rowsOf(comparison: Comparison): string[][] {
  return FIGURES.map((figure) => {
    const { a, b, difference, interval } = comparison[figure];
    const standing = comparison.standing[figure];
    const paired = standing
      ? [signedPoints(difference!), signedRange(interval!), STANDING_WORDS[standing]]
      : [];
    return [FIGURE_NAMES[figure], percent(a), percent(b), ...(standing ? paired : ["N/A", "N/A", "N/A"])];
  });
}

export function stepRowsOf(comparison: StepComparison): string[][] {
  const signed = (steps: number): string => `${steps > 0 ? "+" : ""}${stepCount(steps)}`;
  return STEP_FIGURE_NAMES.map((figure) => {
    const { a, b, difference, interval, standing } = comparison[figure];
    return [
      STEP_FIGURES[figure].name,
      stepCount(a),
      stepCount(b),
      difference === null ? "N/A" : signed(difference),
      interval
        ? `${signed(Math.floor(interval[0] * 10) / 10)} to ${signed(Math.ceil(interval[1] * 10) / 10)}`
        : "N/A",
      standing ? STANDING_WORDS[standing] : "N/A",
    ];
  });
}

export function remarksOn(comparison: WholeComparison, regressions: readonly Margin[]): string[] {
  const { maps, sides, standing } = comparison;
  const leftOut = Object.entries(sides).flatMap(([letter, { unpaired_maps: unpaired, faults }]) => [
    ...(unpaired > 0 ? [`${counted(unpaired, "map")} that only ${letter.toUpperCase()} played`] : []),
    ...(faults > 0 ? [`${counted(faults, "episode")} of ${letter.toUpperCase()} cut short by a fault`] : []),
  ]);
  const unclear = FIGURES.filter((figure) => standing[figure] === "unclear");
  const names = unclear.map((figure) => FIGURE_NAMES[figure].toLowerCase());
  const stepsDiffer = STEP_FIGURE_NAMES.some(
    (figure) => (comparison[figure].standing ?? "unclear") !== "unclear",
  );
  const where = unclear.length === FIGURES.length && !stepsDiffer ? "any figure" : listed(names, "or");
  const { search_steps: search, excess_finish: finish } = comparison;
  return [
    `Paired on the ${counted(maps, "map")} that both played. Differences are in percentage points.`,
    "The last three are in steps for an episode, and fewer is better. " +
      `Search is paired on the ${counted(search.maps, "map")} where both found enough tasks to win, ` +
      `and excess finish on the ${finish.maps} that both won.`,
    ...(leftOut.length > 0 ? [`Left out: ${listed(leftOut, "and")}.`] : []),
    ...caveatsOnSides(comparison),
    ...Object.entries(sides).flatMap(([letter, side]) =>
      side.cost_usd === null ? [] : [`${letter.toUpperCase()}: ${describeCosts(side).join(" ")}`],
    ),
    ...(unclear.length > 0
      ? [`The data cannot tell A and B apart on ${where}.`, describeDetectable(comparison, unclear)]
      : []),
    ...describeMapsNeeded(comparison),
    ...regressions.map(describeRegression),
  ];
}

const inPoints = (share: number): string => `${Number((share * 100).toPrecision(6))} points`;

function describeDetectable({ detectable }: Comparison, unclear: readonly Figure[]): string {
  const within = unclear.filter((figure) => detectable[figure] !== null);
  if (within.length === 0) return "These maps are too few to show any difference there reliably.";
  const sizes = within.map(
    (figure) => `${inPoints(detectable[figure]!)} in ${FIGURE_NAMES[figure].toLowerCase()}`,
  );
  return `Four times in five, these maps would show a difference of ${listed(sizes, "or")}.`;
}

/** With fewer maps, how much they vary is itself little known. */
const MAPS_OF_A_FAIR_PILOT = 20;

function describeMapsNeeded({
  maps,
  detect = {},
  maps_needed = {},
  further_cost_usd = {},
}: Comparison): string[] {
  const counts = FIGURES.filter((figure) => figure in detect).map((figure) => {
    const [needed, cost] = [maps_needed[figure], further_cost_usd[figure]];
    const aim = `To show ${inPoints(detect[figure]!)} in ${FIGURE_NAMES[figure].toLowerCase()} four times in five`;
    if (!needed)
      return `${aim}, no count can be given: both sides must have that figure on two maps or more.`;
    const rest =
      needed <= maps
        ? "these are enough"
        : `${thousands(needed - maps)} more${cost ? `, for about ${dollars(cost)}` : ""}`;
    return `${aim} takes ${thousands(needed)} maps: ${rest}.`;
  });
  const isRough = maps < MAPS_OF_A_FAIR_PILOT && Object.values(maps_needed).some(Boolean);
  return isRough ? [...counts, `A count from only ${counted(maps, "map")} is rough.`] : counts;
}

/** What a reader must know of each side before trusting a difference. */
function caveatsOnSides({ sides }: Comparison): string[] {
  return Object.entries(sides).flatMap(([letter, side]) => {
    const notes = cautionsOn(side);
    return notes.length > 0 ? [`${letter.toUpperCase()}: ${notes.join(" ")}`] : [];
  });
}

/** Why a pass of `--fail-on` may be too kind: B's faults may hide losses, and A's may hide wins. */
export function describeExcuses({ sides }: Comparison): string[] {
  return Object.entries(sides)
    .filter(([, { faults }]) => faults > 0)
    .map(
      ([letter, { faults, success_bounds }]) =>
        `--fail-on did not judge ${counted(faults, "episode")} of ${letter.toUpperCase()} that a fault excused. ${describeBounds(success_bounds)}.`,
    );
}

export function describeRegression({ figure, margin }: Margin): string {
  return `Regression: B's ${FIGURE_NAMES[figure].toLowerCase()} is surely worse than A's by more than ${margin}.`;
}
