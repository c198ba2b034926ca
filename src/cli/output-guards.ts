// What keeps a mistyped command from replacing a file that cannot be made again.

import { existsSync, statSync } from "node:fs";
import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { readLines } from "../common/lines.js";
import { STDOUT } from "../common/paths.js";

/** A log, or the record of a run, names its format at its start. */
const IRREPLACEABLE = /"format":\s*"forage-(log|run)\//;
const OUTPUT_NAME = /\.(html?|gif|svg|json|jsonl)$/i;
const NEVER_AN_INPUT = /\.(html?|gif|svg)$/i;

/** For a command that writes a file: a mistaken path must not replace it with one made of the rest. */
export function requireInputs(paths: readonly string[]): void {
  for (const [index, path] of paths.entries()) {
    const hint = index > 0 ? hintAtOut(path) : undefined;
    if (!existsSync(path))
      throw new InputError(`${path} does not exist, so nothing was written. ${hint ?? "Check the path."}`);
    if (NEVER_AN_INPUT.test(path) && fileId(path) !== undefined)
      throw new InputError(`${path} holds no episodes, so nothing was written. ${hintAtOut(path)}`);
  }
}

/** For a command that reads one path. A second is most often the file to write. */
export function takeOnePath(command: Command): Command {
  return command.allowExcessArguments().hook("preAction", () => {
    const extra = command.args[1];
    if (extra === undefined) return;
    throw new InputError(
      `forage ${command.name()} reads one path, and ${extra} is a second. ${hintAtOut(extra) ?? "Name a folder that holds both."}`,
    );
  });
}

function hintAtOut(path: string): string | undefined {
  return OUTPUT_NAME.test(path) ? `Did you mean --out ${path}?` : undefined;
}

/** Refuses a file to write that is one of the inputs under any name, or a log. */
export function protectInputs(flag: string, out: string, inputs: readonly (string | undefined)[]): void {
  const target = out === STDOUT ? undefined : fileId(out);
  if (target === undefined) return;
  const isInput = inputs.some((input) => input !== undefined && fileId(input) === target);
  if (isInput || IRREPLACEABLE.test(startOf(out))) {
    const what = isInput ? "an input of this command" : "a record of what was played";
    throw new InputError(`${flag} would overwrite ${out}, which is ${what}. Name another file.`);
  }
}

function fileId(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev} ${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

function startOf(path: string): string {
  let text = "";
  try {
    for (const line of readLines(path, { lossy: true })) {
      text += line.text.slice(0, 200);
      if (line.number > 1) break;
    }
  } catch (error) {
    // What cannot be read as lines is no log.
    if (!(error instanceof InputError)) throw error;
  }
  return text;
}
