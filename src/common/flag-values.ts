import { InputError } from "./errors.js";
import { didYouMean, listed, quote } from "./text.js";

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

/** Reads one of a few words, in any letter case. `what` names the flag or key in the error. */
export function choose<Choice extends string>(
  what: string,
  given: string,
  choices: readonly Choice[],
): Choice {
  const word = given.trim().toLowerCase();
  const choice = choices.find((candidate) => candidate === word);
  if (choice !== undefined) return choice;
  throw new InputError(
    `${what} cannot be ${quote(given)}.${didYouMean(word, choices)} Use ${listed(choices, "or")}.`,
  );
}

/** For a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
