import { digest } from "../common/digest.js";
import { InputError } from "../common/errors.js";
import { isObject, isShallow, type JsonObject } from "../common/json.js";
import { HIDDEN, mapStrings } from "../common/secrets.js";
import { byText } from "../common/text.js";

/** With any of these changed, the log would no longer say who played, or on what. */
const RESERVED = ["model", "messages", "input", "contents", "tools", "stream"];
const SECRET_NAME =
  /api.?key|^key$|(access|private|subscription).?key|secret|passw|^auth$|authoriz|credential|bearer|cookie|(^|access|auth|api|session|refresh).?token$/i;
/** A URL, or a word long enough to be a key. */
const SUSPECT_TEXT = /:\/\/|[\w+=-]{20}|\bsk-/;

export interface ExtraBody {
  fields: JsonObject;
  /** As the log may hold it. */
  shown: JsonObject;
  secrets: string[];
}

export function parseExtraBody(text: string): ExtraBody {
  const fields = readObject(text);
  const reserved = RESERVED.find((key) => Object.hasOwn(fields, key));
  if (reserved) throw new InputError(`--extra-body cannot set "${reserved}", which forage sets. Remove it.`);
  const secrets: string[] = [];
  const shown = mapStrings(sorted(fields), (value, path) => {
    const isSecret = path.some((key) => SECRET_NAME.test(key));
    if (!isSecret && !SUSPECT_TEXT.test(value)) return value;
    secrets.push(value, value.replace(/^(Bearer|Basic) /i, ""));
    // A new key is the same condition. Text that only might be one must still tell conditions apart.
    return isSecret ? HIDDEN : `[digest ${digest(value)}]`;
  }) as JsonObject;
  return { fields, shown, secrets };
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

function readObject(text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value) && isShallow(value)) return value;
  } catch {
    // The parser's message quotes the text, which may hold a key.
  }
  throw new InputError(`--extra-body must be one JSON object, such as '{"top_p":0.9}'. Check its quotes.`);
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
