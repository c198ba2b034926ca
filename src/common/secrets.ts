import { isObject } from "./json.js";

export const HIDDEN = "[hidden]";
/** Anything shorter is a placeholder, such as "none", and hiding it would garble ordinary words. */
const SHORTEST_SECRET = 6;

/** Takes the secrets out of every string in a JSON value. */
export type Hide = <Value>(value: Value) => Value;

/** A server may echo a secret as it was sent, inside JSON, or inside a URL. */
export function hiderOf(secrets: readonly string[]): Hide {
  const forms = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length);
  // A part's type is ours, and must survive a URL such as ?mode=reasoning.
  const hideText = (text: string, path: readonly string[]): string =>
    path.length === 2 && path[1] === "type"
      ? text
      : forms.reduce((rest, form) => rest.replaceAll(form, HIDDEN), text);
  return <Value>(value: Value): Value => mapStrings(value, hideText) as Value;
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
