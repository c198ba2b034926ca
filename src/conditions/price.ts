import { InputError } from "../common/errors.js";
import { decimalNumber } from "../common/flag-values.js";
import { quote } from "../common/text.js";

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  cached: number;
  output: number;
  cache_write: number;
}

const MOST_DOLLARS = 1_000_000;

/** Reads "input,cached,output". A fourth number is for tokens written to a cache, which otherwise cost as input. */
export function parsePrice(given: string, flag: string): Price {
  const parts = given.split(",");
  if (parts.length < 3 || parts.length > 4) {
    throw new InputError(
      `${flag} cannot be ${quote(given)}. Give the dollars for a million tokens of input, cached input and output, such as 3,0.3,15.`,
    );
  }
  const [input, cached, output, cache_write = input] = parts.map((part) =>
    decimalNumber(`A number in ${flag}`, part, 0, MOST_DOLLARS),
  ) as [number, number, number, number?];
  return { input, cached, output, cache_write };
}
