import { existsSync } from "node:fs";
import { unescape as percentDecoded } from "node:querystring";
import { stripVTControlCharacters } from "node:util";
import { digest } from "./digest.js";
import { isObject, type JsonObject } from "./json.js";

const HIDDEN = "[hidden]";
/** Anything shorter is a placeholder, such as "none", and hiding it would garble ordinary words. */
const SHORTEST_SECRET = 6;
/** Variables and settings hold switches too, such as "enabled". */
const SHORTEST_SETTING = 8;
const LONGEST_EXCERPT = 400;

/** The name of a variable or a setting that may hold a secret. */
const SECRET_SETTING =
  /(?<!^env_)key(?!board|map|ring)|token(?!iz)|secret|passw|credential|authoriz|cookie|header|(^|_)(pat|auth)$/i;
/**
 * The name of a request's field that holds one, and a value that might be one. These two decide what a stored
 * condition shows, and so the ids of arms: changing either would have finished runs played again.
 */
const SECRET_FIELD =
  /api.?key|^key$|(access|private|subscription).?key|secret|passw|^auth$|authoriz|credential|bearer|cookie|(^|access|auth|api|session|refresh).?token$/i;
const SUSPECT_VALUE = /:\/\/|[\w+=-]{20}|\bsk-/;
/** What a key looks like, for those that a program reads from its own login. */
const KEY_SHAPES =
  /\b(sk-[\w*-]{16,}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+)|(?<=\bBearer )[\w.~+/=-]{12,}|(?<=:\/\/)[^\s/:@"]+:[^\s/@"]+(?=@)/g;
/** A key as providers show it, with its ends bare. */
const MASKED_KEY = /[\w-]{0,40}\*{4,}[\w-]{0,40}/g;
/** Some gateways take a key as a part of the path. */
const KEY_IN_PATH = /[^/]{16,}/g;

/** Takes the secrets out of every string in a JSON value. */
export type Hide = <Value>(value: Value) => Value;

/** A server may echo a secret as it was sent, inside JSON, or inside a URL. */
export function hiderOf(secrets: readonly string[], shortest = SHORTEST_SECRET): Hide {
  const forms = secrets
    .filter((secret) => secret.length >= shortest)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length);
  // A part's type is ours, and must survive a URL such as ?mode=reasoning.
  const hideText = (text: string, path: readonly string[]): string =>
    path.length === 2 && path[1] === "type"
      ? text
      : forms.reduce((rest, form) => rest.replaceAll(form, HIDDEN), text);
  return <Value>(value: Value): Value => mapStrings(value, hideText) as Value;
}

export function hideKeyShapes(text: string): string {
  return text.replace(KEY_SHAPES, HIDDEN);
}

/** A server's or a program's words, fit for a log or a message: one short line, with no secret in it. */
export function excerptOf(text: string, hide: (text: string) => string): string {
  const line = hide(stripVTControlCharacters(text)).replace(/\s+/g, " ").trim();
  return line.slice(0, LONGEST_EXCERPT).replace(MASKED_KEY, "****");
}

/** The values under secret-looking names, in variables or in settings. Output is read by the line. */
export function secretsIn(values: object): string[] {
  const found: string[] = [];
  mapStrings({ ...values }, (text, path) => {
    if (SECRET_SETTING.test(path.at(-1)!) || /headers$/i.test(path.at(-2) ?? "")) {
      // "Name: value" and "Bearer value" may be echoed without their first word.
      found.push(...text.split("\n").flatMap((line) => [line.trim(), line.trim().split(" ").at(-1)!]));
    }
    return text;
  });
  return found.filter((secret) => secret.length >= SHORTEST_SETTING);
}

/** The variable whose secret stands in a text, if there is one. */
export function secretVariableIn(text: string): string | undefined {
  // Such variables also hold plain words, and the paths of key files.
  const isHeld = (secret: string): boolean =>
    text.includes(secret) && /\d/.test(secret) && !existsSync(secret);
  return Object.keys(process.env).find((name) => secretsIn({ [name]: process.env[name] }).some(isHeld));
}

/** Whether a text holds a variable's secret, a URL with a login, or what is shaped like a key. */
export function holdsSecret(text: string): boolean {
  return (
    hideKeyShapes(text) !== text ||
    /:\/\/:[^\s/@]+@|[?&](api.?)?key=/i.test(text) ||
    secretVariableIn(text) !== undefined
  );
}

/** A URL's login, its query's values, and the long parts of its path. */
export function secretsInUrl({ username, password, search, searchParams, pathname }: URL): string[] {
  return [
    percentDecoded(password || username),
    ...searchParams.values(),
    ...search.split("&").map((pair) => pair.slice(pair.indexOf("=") + 1)),
    ...(pathname.match(KEY_IN_PATH) ?? []),
  ];
}

/** A request's fields as a log may hold them, and the secrets that were taken out. */
export function hideFields(fields: JsonObject): { shown: JsonObject; secrets: string[] } {
  const secrets: string[] = [];
  const shown = mapStrings(fields, (value, path) => {
    const isSecret = path.some((key) => SECRET_FIELD.test(key));
    if (!isSecret && !SUSPECT_VALUE.test(value)) return value;
    secrets.push(value, value.replace(/^(Bearer|Basic) /i, ""));
    // A new key is the same condition. Text that only might be one must still tell conditions apart.
    return isSecret ? HIDDEN : `[digest ${digest(value)}]`;
  }) as JsonObject;
  return { shown, secrets };
}

/** Whether `hideFields` took a secret out of a value. */
export function holdsHidden(value: unknown): boolean {
  return JSON.stringify(value).includes(JSON.stringify(HIDDEN));
}

/** A copy of a JSON value with each string changed. `change` is also given the keys that lead to it. */
export function mapStrings(
  value: unknown,
  change: (text: string, path: readonly string[]) => string,
  path: readonly string[] = [],
): unknown {
  if (typeof value === "string") return change(value, path);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, path));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, mapStrings(inner, change, [...path, key])]),
  );
}

export function stringsIn(value: unknown): string[] {
  const found: string[] = [];
  mapStrings(value, (text) => {
    found.push(text);
    return text;
  });
  return found;
}
