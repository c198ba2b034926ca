import { InputError } from "./errors.js";
import { isObject } from "./json.js";
import { didYouMean, listed, quote } from "./text.js";

interface Issue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[];
}

/**
 * A synchronous Standard Schema. Tools use zod, which the MCP SDK loads anyway. Files use valibot, so
 * that the evaluator and the library start without zod.
 */
interface Schema<Output> {
  "~standard": { types?: { output: Output }; validate(value: unknown): unknown };
}

/** Checks a JSON object, and turns the first fault into a sentence. A schema's messages finish "… must be". */
export function checkShape<Output>(schema: Schema<Output>, value: unknown, what: string): Output {
  if (!isObject(value)) throw new InputError(`${what} must be a JSON object, not ${quote(value)}.`);
  const result = schema["~standard"].validate(value) as { value: Output; issues?: Issue[] };
  if (!result.issues) return result.value;

  const { message, path = [] } = result.issues[0]!;
  const keys = path.map((part) => (typeof part === "object" ? part.key : part));
  if (keys.length === 0) throw new InputError(`${what} is not valid (${quote(message)}).`);
  const given = keys.reduce<unknown>((outer, key) => (outer as Record<PropertyKey, unknown>)?.[key], value);
  const dotted = keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  const name = quote(dotted.slice(1));
  // A library's own message is a sentence, and may quote any amount of the input.
  const isOwn = !/^(Invalid|Too|Unrecognized) /.test(message);
  if (given === undefined)
    throw new InputError(`${what} has no ${name}${isOwn ? `, which must be ${message}` : ". Add it"}.`);
  const expected = isOwn
    ? message
    : (/expected (.{1,80}?)(,| but) received/i.exec(message)?.[1] ?? "something else");
  throw new InputError(`${name} in ${what} must be ${expected}, but it is ${quote(given)}.`);
}

/** Like `checkShape`, but any key that the schema lacks is refused as a likely typo. */
export function checkExactShape<Output>(
  schema: Schema<Output> & { entries: object },
  value: unknown,
  what: string,
): Output {
  const stranger = isObject(value)
    ? Object.keys(value).find((key) => !Object.hasOwn(schema.entries, key))
    : undefined;
  if (stranger === undefined) return checkShape(schema, value, what);
  const keys = Object.keys(schema.entries);
  throw new InputError(
    `${what} has an unknown key, ${quote(stranger)}.${didYouMean(stranger, keys)} Its keys are ${listed(keys, "and")}.`,
  );
}
