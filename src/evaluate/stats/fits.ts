import { linearRegression, linearRegressionLine, rSquared } from "simple-statistics";
import type { ErrorKind } from "../../trace/verdicts.js";
import type { Group } from "../groups.js";

const FEWEST_GROUPS = 3;
const CAUTION_BELOW = 10;

/** The least-squares line of success on log10 of an error rate. */
export interface Fit {
  slope: number;
  intercept: number;
  /** Null when every group has the same success. */
  r2: number | null;
  n: number;
  /** Groups whose rate is zero or null, and so has no logarithm. */
  left_out: number;
  caution?: string;
}

/** A line is null when fewer than three groups have a rate, or all have the same one. */
export type Fits = Record<ErrorKind, Fit | null>;

type Point = Pick<Group, "condition" | "success" | `${ErrorKind}_error_rate`>;

/** Null unless there are three groups or more, all on one suite and in one world. */
export function fitsOf(groups: readonly Point[]): Fits | null {
  const settings = new Set(groups.map(({ condition }) => `${condition.suite} ${condition.world}`));
  if (groups.length < FEWEST_GROUPS || settings.size > 1) return null;
  return { exploration: fit(groups, "exploration"), exploitation: fit(groups, "exploitation") };
}

function fit(groups: readonly Point[], kind: ErrorKind): Fit | null {
  const points = groups.flatMap(({ success, [`${kind}_error_rate` as const]: rate }) =>
    rate && success !== null ? [[Math.log10(rate), success]] : [],
  );
  const varies = (axis: number): boolean => points.some((point) => point[axis] !== points[0]![axis]);
  if (points.length < FEWEST_GROUPS || !varies(0)) return null;
  const line = varies(1) ? linearRegression(points) : { m: 0, b: points[0]![1]! };
  return {
    slope: line.m,
    intercept: line.b,
    r2: varies(1) ? Math.max(0, rSquared(points, linearRegressionLine(line))) : null,
    n: points.length,
    left_out: groups.length - points.length,
    ...(points.length < CAUTION_BELOW && {
      caution: "Caution: a line through fewer than ten groups can fit well by chance.",
    }),
  };
}
