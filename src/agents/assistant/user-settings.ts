import { existsSync, linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import stripJsonComments from "strip-json-comments";
import { InputError } from "../../common/errors.js";
import { isObject } from "../../common/json.js";
import { readText } from "../../common/lines.js";
import type { Event } from "./program.js";

/** A user's settings, as loosely typed as an event. */
export type Settings = Event;

/** A file that is missing or blank has no settings. */
export function readSettings(path: string, parse: (text: string) => unknown = parseJsonc): Settings {
  return existsSync(path) ? parseSettings(path, readText(path, { lossy: true }), parse) : {};
}

export function parseSettings(
  source: string,
  text: string,
  parse: (text: string) => unknown = parseJsonc,
): Settings {
  try {
    const settings = text.trim() === "" ? {} : parse(text.trimStart());
    if (isObject(settings)) return settings;
  } catch {
    // A parser's message quotes the text, and that may hold a key.
  }
  throw new InputError(
    `${source} does not hold valid settings. Fix it, so that the assistant starts by itself.`,
  );
}

function parseJsonc(text: string): unknown {
  return JSON.parse(stripJsonComments(text, { trailingCommas: true }));
}

export function only(settings: Settings | undefined, names: RegExp): Settings {
  return Object.fromEntries(Object.entries(settings ?? {}).filter(([name]) => names.test(name)));
}

export function hasVariable(names: RegExp): boolean {
  return Object.values(only(process.env, names)).some(Boolean);
}

/**
 * Shows a login to an assistant in a scratch home. It is linked and never copied, so that a token which
 * the assistant renews is renewed for the user too.
 */
export function linkFiles(from: string, to: string, names: readonly string[]): void {
  for (const name of names.filter((name) => existsSync(join(from, name)))) {
    try {
      symlinkSync(join(from, name), join(to, name));
    } catch {
      // Windows allows symbolic links only in developer mode.
      linkSync(join(from, name), join(to, name));
    }
  }
}
