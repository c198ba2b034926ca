import { counted } from "../../common/text.js";
import { type Caveats, describeCaveats } from "../caveats.js";
import type { Costs } from "../costs.js";
import type { Group } from "../groups.js";
import type { Figure } from "../stats/figures.js";
import type { Fit } from "../stats/fits.js";
import type { Interval } from "../stats/intervals.js";

// The terminal and the report's page share these words, so nothing here may need Node.

export const FIGURE_NAMES: Record<Figure, string> = {
  success: "Success",
  budget_used: "Budget used",
  exploration_error_rate: "Exploration error",
  exploitation_error_rate: "Exploitation error",
};

export const MEANINGS: Record<Exclude<Figure, "success">, string> = {
  exploration_error_rate: "the share of moves wasted when it had to find new ground.",
  exploitation_error_rate: "the share of moves wasted when it knew of a ready task.",
  budget_used: "steps taken over steps allowed, with a failure as 100%.",
};

export const STANDING_WORDS = { better: "better", worse: "worse", unclear: "cannot tell" };

/** A share in hundredths, to one decimal. What is not quite none or all never rounds to it. */
function points(share: number): string {
  const text = (share * 100).toFixed(1);
  if (text === "0.0" && share > 0) return "<0.1";
  return text === "100.0" && share < 1 ? ">99.9" : text;
}

export function percent(share: number | null): string {
  return share === null ? "N/A" : `${points(share)}%`;
}

export function signedPoints(difference: number): string {
  return `${difference > 0 ? "+" : difference < 0 ? "-" : ""}${Math.abs(difference * 100).toFixed(1)}`;
}

/** Rounded outwards, as `range` is. */
export function signedRange([low, high]: Interval): string {
  return `${signedPoints(Math.floor(low * 1000) / 1000)} to ${signedPoints(Math.ceil(high * 1000) / 1000)}`;
}

/** Rounded outwards, so that it never reads narrower than it is. */
export function range(interval: Interval | null): string {
  if (!interval) return "";
  const high = Math.ceil(interval[1] * 1000) / 10;
  return `${(Math.floor(interval[0] * 1000) / 10).toFixed(1)}–${high === 100 ? high : high.toFixed(1)}`;
}

/** A mean number of steps. */
export function stepCount(steps: number | null): string {
  return steps === null ? "N/A" : steps.toFixed(1);
}

/** "1,234,567" */
export function thousands(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1,234 steps" */
export function countedInThousands(count: number, noun: string): string {
  return counted(count, noun).replace(String(count), thousands(count));
}

/** " (steps 3 to 7)" for words that made several steps, and nothing for one. */
export function describeSpan({ first, last }: { first: number; last: number }): string {
  return first < last ? ` (steps ${first} to ${last})` : "";
}

/** "$1,234.50", and three digits of anything under a dollar, so that a cost never rounds to nothing. */
export function dollars(amount: number | null): string {
  if (amount === null) return "N/A";
  const digits = amount > 0 && amount < 1 ? Math.min(20, 2 - Math.floor(Math.log10(amount))) : 2;
  return `$${amount.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: digits })}`;
}

const COST_SOURCES = new Map([
  ["price", "at --price"],
  ["report", "by the agent's own report"],
  ["table", "at list prices"],
]);

export function describeCostSource(source: string | null): string {
  return COST_SOURCES.get(source!) ?? "from several sources";
}

/** Nothing when no cost is known. */
export function describeCosts(costs: Costs): string[] {
  const { cost_usd: all, cost_per_episode: each, cost_per_success: won, cost_unknown: unknown } = costs;
  if (all === null) return [];
  const parts = [
    each !== null && `${dollars(each)} an episode`,
    won !== null && `${dollars(won)} a success`,
    `${unknown > 0 ? "at least " : ""}${dollars(all)} in all`,
  ].filter(Boolean);
  const lacking = unknown > 0 ? [`The cost of ${counted(unknown, "episode")} is unknown.`] : [];
  return [`Cost ${describeCostSource(costs.cost_source)}: ${parts.join(", ")}.`, ...lacking];
}

function duration(seconds: number): string {
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** While logs are followed live, an open episode is taken to be in play. */
export function inPlayOf({ failures }: Group, isLive: boolean): number {
  return isLive ? (failures.incomplete ?? 0) : 0;
}

/** The default name of the MCP project's Python client. */
const NAMELESS_CLIENT = "mcp";

export function describeBounds([low, high]: Interval): string {
  return `Success would be ${percent(low)} with the faults counted as lost, and ${percent(high)} as won`;
}

/** What may make the figures of a group, or of one side of a comparison, mislead. Most have nothing. */
export function cautionsOn(group: Caveats & { faults: number }): string[] {
  return [
    ...(group.faults > 0 ? [`${describeBounds(group.success_bounds)}.`] : []),
    ...describeCaveats(group),
  ];
}

/** What must be said beside a group's figures, a sentence each. */
export function notesOn(group: Group, isLive = false): string[] {
  const inPlay = inPlayOf(group, isLive);
  const [endedEarly, faults] = [group.ended_early - inPlay, group.faults - group.interrupted];
  const { success, success_without_limits: unlimited } = group;
  const failures = Object.entries(group.failures)
    .filter(([reason]) => !isLive || reason !== "incomplete")
    .map(([reason, count]) => `${count} ${reason}`);
  const spent = [
    group.input_tokens !== undefined && `${thousands(group.input_tokens)} tokens in`,
    group.cached_tokens !== undefined && `${thousands(group.cached_tokens)} of them cached`,
    group.output_tokens !== undefined && `${thousands(group.output_tokens)} tokens out`,
    group.wall_seconds !== undefined && `${duration(group.wall_seconds)} of wall time`,
  ].filter(Boolean);
  return [
    inPlay > 0 &&
      `${counted(inPlay, "episode")} in play, and counted as ${inPlay === 1 ? "a failure until it ends" : "failures until they end"}.`,
    failures.length > 0 && `Failed: ${failures.join(", ")}.`,
    endedEarly > 0 && `${counted(endedEarly, "episode")} ended early.`,
    unlimited !== success && `Success without the limit failures: ${percent(unlimited)}.`,
    group.never_started && `${group.never_started} of ${counted(group.planned!, "episode")} never started.`,
    group.interrupted > 0 &&
      `${counted(group.interrupted, "episode")} ${isLive ? "in play or stopped" : "stopped with the run"}, and not counted.`,
    faults > 0 && `${counted(faults, "episode")} cut short by a fault, and not counted.`,
    faults > 0 && `${describeBounds(group.success_bounds)}.`,
    group.recurring_faults > 0 &&
      `${counted(group.recurring_faults, "episode")} met a fault at the same step on every attempt, so running again may not help: look at its log.`,
    group.restarts > 0 && `${counted(group.restarts, "episode")} restarted after a fault or a stop.`,
    group.tainted > 0 && `${counted(group.tainted, "episode")} tainted by a tool that was not allowed.`,
    group.seen_before > 0 && `${counted(group.seen_before, "map")} seen before, in another session.`,
    ...describeCaveats(group),
    group.agent === NAMELESS_CLIENT &&
      `Python clients all call themselves "${NAMELESS_CLIENT}", so these may be several agents. Name each with "forage serve --agent-name".`,
    spent.length > 0 && `Spent: ${spent.join(", ")}.`,
    ...describeCosts(group),
  ].filter((note) => typeof note === "string");
}

export function describeFit(fit: Fit | null): string {
  if (!fit) return "no line, as fewer than three groups have rates above zero that differ";
  const leftOut = fit.left_out > 0 ? ` (${fit.left_out} at zero or N/A left out)` : "";
  return `slope ${fit.slope.toFixed(3)}, R² ${fit.r2?.toFixed(3) ?? "N/A"}, ${fit.n} groups${leftOut}`;
}
