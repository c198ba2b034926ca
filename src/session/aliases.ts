import { digest } from "../common/digest.js";
import { byText } from "../common/text.js";

const ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const CODE_LENGTH = 4;

/** A meaningless code for each task name. It comes from the name alone, so it tells nothing of the map. */
export function symbolicAliases(names: readonly string[]): [string, string][] {
  const taken = new Set(names);
  return names.toSorted(byText).map((name) => {
    for (let draw = 0; ; draw++) {
      const bytes = Buffer.from(digest([name, draw]), "hex").subarray(0, CODE_LENGTH);
      const code = Array.from(bytes, (byte) => ALPHABET[byte % ALPHABET.length]).join("");
      if (taken.has(code)) continue;
      taken.add(code);
      return [name, code];
    }
  });
}
