import { mapStrings } from "../../common/secrets.js";

const SECRET_NAME =
  /(?<!^env_)key(?!board|map|ring)|token(?!iz)|secret|passw|credential|authoriz|cookie|header|(^|_)(pat|auth)$/i;
/** Shorter values are switches and placeholders, and hiding them would garble ordinary words. */
const SHORTEST_SECRET = 8;

/** What a key looks like, for those that a program reads from its own login. */
export const KEY_SHAPES =
  /\b(sk-[\w*-]{16,}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+)|(?<=\bBearer )[\w.~+/=-]{12,}|(?<=:\/\/)[^\s/:@"]+:[^\s/@"]+(?=@)/g;

/** The values under secret-looking names, in variables or in settings. Output is read by the line. */
export function secretsIn(values: object): string[] {
  const found: string[] = [];
  mapStrings({ ...values }, (text, path) => {
    if (SECRET_NAME.test(path.at(-1)!) || /headers$/i.test(path.at(-2) ?? "")) {
      // "Name: value" and "Bearer value" may be echoed without their first word.
      found.push(...text.split("\n").flatMap((line) => [line.trim(), line.trim().split(" ").at(-1)!]));
    }
    return text;
  });
  return found.filter((secret) => secret.length >= SHORTEST_SECRET);
}
