import { InputError } from "./errors.js";
import { didYouMean, listed, quote } from "./text.js";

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
