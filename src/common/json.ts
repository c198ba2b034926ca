import { causeOf, InputError } from "./errors.js";
import { printable } from "./text.js";

const MAX_JSON_DEPTH = 64;
/** Below this length, even the deepest nesting is cheap to parse. */
const CHECK_DEPTH_FROM = 100_000;

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseJson(text: string): unknown {
  if (text.length > CHECK_DEPTH_FROM) for (const _ of brackets(text, 0));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`this is not valid JSON (${printable(causeOf(error))}). ${adviceOn(text)}`);
  }
}

function adviceOn(text: string): string {
  if (text.includes("\0")) return "It holds NUL bytes: save the file as UTF-8.";
  if (/^[^{[]*[,;\t]/.test(text.slice(0, 200)) && !/^\s*"[^"]*"\s*:/.test(text))
    return "It looks like CSV: write JSON Lines, one object a line.";
  return "Fix or remove it.";
}

/** The object that a text holds, if it holds one. */
export function objectIn(text: string): JsonObject | undefined {
  try {
    return /^\s*\{/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Where each bracket outside a string stands in one line of JSON, and the depth after it. */
export function* brackets(line: string, startDepth: number): Generator<{ index: number; depth: number }> {
  let depth = startDepth;
  let inString = false;
  for (let index = 0; index < line.length; index++) {
    const char = line[index];
    if (char === '"') inString = !inString;
    else if (inString) index += char === "\\" ? 1 : 0;
    else if (char === "}" || char === "]") yield { index, depth: --depth };
    else if (char === "{" || char === "[") {
      if (++depth > MAX_JSON_DEPTH) {
        throw new InputError(
          `the JSON is nested deeper than the limit of ${MAX_JSON_DEPTH} levels. Flatten it.`,
        );
      }
      yield { index, depth };
    }
  }
}

/** Whether a line gets to the end of the first object or list in it. */
export function closesItsBrackets(line: string): boolean {
  try {
    for (const { depth } of brackets(line, 0)) if (depth === 0) return true;
  } catch {}
  return false;
}

/** Whether a parsed value is shallow enough to be written out again. */
export function isShallow(value: unknown, levels: number = MAX_JSON_DEPTH / 2): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((inner) => isShallow(inner, levels - 1));
}
