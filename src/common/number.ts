import { InputError } from "./errors.js";
import { quote } from "./text.js";

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Reads a flag's whole number. `what` names the flag in the error. */
export function wholeNumber(
  what: string,
  given: string,
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): number {
  const value = DECIMAL.test(given.trim()) ? Number(given) : Number.NaN;
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  throw new InputError(`${what} cannot be ${quote(given)}. Use a whole number ${range}.`);
}

/** Reads a flag's number, which may have a fraction. */
export function decimalNumber(what: string, given: string, least: number, most: number): number {
  const value = DECIMAL.test(given.trim()) ? Number(given) : Number.NaN;
  if (value >= least && value <= most) return value;
  throw new InputError(
    `${what} cannot be ${quote(given)}. Use a number from ${least} to ${most}, with a point for a fraction.`,
  );
}
