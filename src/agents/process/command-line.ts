// The command in an agent's name. Each `example` shows a good one of that kind of agent.
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { split } from "shlex";
import which from "which";
import { causeOf, InputError } from "../../common/errors.js";
import { secretVariableIn } from "../../common/secrets.js";
import { printable, quote } from "../../common/text.js";

/** A program and its arguments, split as a shell would, with nothing expanded. */
export function splitCommand(line: string, example: string): [string, ...string[]] {
  // The command becomes the agent's name in every log, and anyone can see it in the list of processes.
  const variable = secretVariableIn(line);
  if (variable !== undefined) {
    throw new InputError(
      `The command in --agent holds the value of ${variable}. Let the program read the variable itself.`,
    );
  }
  let words: string[];
  try {
    // On Windows a backslash belongs to a path, so it stands aside while the line is split.
    words = split(process.platform === "win32" ? line.replaceAll("\\", "\0") : line);
  } catch (error) {
    throw new InputError(
      `The command ${quote(line)} cannot be split into words (${causeOf(error)}). Check its quotes.`,
    );
  }
  const [program, ...args] = words.map((word) => word.replaceAll("\0", "\\"));
  if (!program) throw new InputError(`--agent names no program. Use the form "${example}".`);
  return [program, ...args];
}

/** As in a shell, a name with no folder in it is left to the PATH. */
export function programIn(folder: string, program: string): string {
  return basename(program) === program ? program : resolve(folder, program);
}

export async function requireProgram(folder: string, program: string, example: string): Promise<void> {
  if (!existsSync(folder))
    throw new InputError(`--command-dir cannot be ${printable(folder)}: there is no such folder.`);
  if (await which(programIn(folder, program), { nothrow: true })) return;
  throw new InputError(
    `${quote(program)} is not a program that can be run. Give its path, or put the interpreter ` +
      `first, as in "${example}". A path with spaces needs quotes of its own.`,
  );
}
