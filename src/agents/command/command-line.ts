import { split } from "shlex";
import { causeOf, InputError } from "../../common/errors.js";
import { secretVariableIn } from "../../common/secrets.js";
import { quote } from "../../common/text.js";

/** A program and its arguments, split as a shell would, with nothing expanded. */
export function splitCommand(line: string): [string, ...string[]] {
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
  if (!program) throw new InputError('--agent names no program. Use the form "command:python agent.py".');
  return [program, ...args];
}
