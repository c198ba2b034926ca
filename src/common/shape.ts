import * as z from "zod";
import { InputError } from "./errors.js";
import { didYouMean, listed, quote } from "./text.js";

/**
 * Checks a value against an object schema, and turns the first fault into a sentence.
 * A schema's own `error` text says what the value must be: "a whole number".
 */
export function checkShape<Schema extends z.ZodObject>(
  schema: Schema,
  value: unknown,
  what: string,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { issues } = result.error;
  const keys = Object.keys(schema.shape);

  // A misspelt key also makes the right one missing, and the misspelling is the better clue.
  const stranger = issues.find((issue) => issue.code === "unrecognized_keys")?.keys[0];
  if (stranger !== undefined) {
    throw new InputError(
      `${what} has an unknown key, ${quote(stranger)}.${didYouMean(stranger, keys)} Its keys are ${listed(keys, "and")}.`,
    );
  }
  const { path, message } = issues[0]!;
  if (path.length === 0) throw new InputError(`${what} must be a JSON object, not ${quote(value)}.`);
  const given = path.reduce<unknown>((outer, key) => (outer as Record<PropertyKey, unknown>)?.[key], value);
  const name = quote(z.core.toDotPath(path));
  const rule = /^(Invalid|Too) /.test(message) ? `valid (${message})` : message;
  throw new InputError(
    given === undefined
      ? `${what} has no ${name}, which must be ${rule}.`
      : `${name} in ${what} must be ${rule}, but it is ${quote(given)}.`,
  );
}
