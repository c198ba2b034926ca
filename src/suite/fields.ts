import * as v from "valibot";
import { isObject, type JsonObject } from "../common/json.js";
import type { Point } from "../worlds/map.js";

// Each message finishes the sentence "… must be".

const MAX_NAME_LENGTH = 200;
const MAX_BUDGET = 100_000_000;

export function isName(value: unknown): boolean {
  return typeof value === "string" && value.length > 0 && value.length <= MAX_NAME_LENGTH;
}

export const NAME_RULE = `text of 1 to ${MAX_NAME_LENGTH} characters`;
export const nameField = v.custom<string>(isName, NAME_RULE);

/** Ids are often numbered by the tools that write them. */
export const idField = v.pipe(
  v.custom<string | number>((id) => typeof id === "number" || isName(id), NAME_RULE),
  v.transform(String),
);

export function wholeNumberField(least: number, most = Number.MAX_SAFE_INTEGER): v.GenericSchema<number> {
  return v.custom<number>(
    (value) => Number.isInteger(value) && (value as number) >= least && (value as number) <= most,
    `a whole number from ${least}${most === Number.MAX_SAFE_INTEGER ? "" : ` to the limit of ${most}`}`,
  );
}

export const budgetField = wholeNumberField(0, MAX_BUDGET);

export const pointField = v.custom<Point>(
  (point) => Array.isArray(point) && point.length === 2 && point.every(Number.isSafeInteger),
  "a pair of whole numbers, [x, y]",
);

const NEEDS = 'a list of alternatives, such as [["A", "B"], ["C"]] for A and B, or C';
export const needsField = v.array(v.array(v.string(NEEDS), NEEDS), NEEDS);

export const canaryField = v.union([v.string(), v.record(v.string(), v.string())], "text");

/** Any object, passed on as it is. A record schema would drop keys such as `__proto__` and `constructor`. */
export function objectField(rule = "an object"): v.GenericSchema<JsonObject> {
  return v.custom<JsonObject>(isObject, rule);
}
