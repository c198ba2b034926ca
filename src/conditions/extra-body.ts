import { InputError } from "../common/errors.js";
import { isObject, isShallow, type JsonObject, objectIn } from "../common/json.js";
import { hideFields, mapStrings } from "../common/secrets.js";
import { byText } from "../common/text.js";

/** With any of these changed, the log would no longer say who played, or on what. */
const RESERVED = ["model", "messages", "input", "contents", "tools", "stream"];

export interface ExtraBody {
  fields: JsonObject;
  /** As the log may hold it. */
  shown: JsonObject;
  secrets: string[];
}

export function parseExtraBody(text: string): ExtraBody {
  // A parser's message would quote the text, which may hold a key.
  const fields = objectIn(text);
  if (!fields || !isShallow(fields)) {
    throw new InputError(`--extra-body must be one JSON object, such as '{"top_p":0.9}'. Check its quotes.`);
  }
  const reserved = RESERVED.find((key) => Object.hasOwn(fields, key));
  if (reserved) throw new InputError(`--extra-body cannot set "${reserved}", which forage sets. Remove it.`);
  return { fields, ...hideFields(sorted(fields) as JsonObject) };
}

/** A JSON merge patch (RFC 7396): objects merge, null removes a field, and anything else replaces it. */
export function patched(body: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const fields = new Map(Object.entries(isObject(body) ? body : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) fields.delete(key);
    else fields.set(key, patched(fields.get(key), value));
  }
  return Object.fromEntries(fields);
}

// The order in which fields were typed is no part of the condition.
function sorted(value: unknown): unknown {
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort(byText);
  return Object.fromEntries(keys.map((key) => [key, sorted(value[key])]));
}

/** Whether it holds only numbers, switches and plain words. A gateway may obey an address in it. */
export function isHarmless({ fields, secrets }: ExtraBody): boolean {
  const texts: string[] = [];
  mapStrings(fields, (text) => String(texts.push(text)));
  return secrets.length === 0 && texts.every((text) => /^[\w -]*$/.test(text));
}
