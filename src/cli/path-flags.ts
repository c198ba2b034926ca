import type { Command, Option } from "commander";
import { expandHome } from "../common/paths.js";

const PATH_WORDS = /file|folder|path|suite/i;

/** Whether help calls the flag's value a file, a folder, a path or a suite. */
export function takesPath(option: Option): boolean {
  return PATH_WORDS.test(option.flags.split("<")[1] ?? "");
}

/** Expands `~` in every such flag and argument. */
export function expandPaths(command: Command): void {
  const expand = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(expand) : typeof value === "string" ? expandHome(value) : value;
  for (const option of command.options) {
    const name = option.attributeName();
    if (!takesPath(option) || command.getOptionValue(name) === undefined) continue;
    command.setOptionValueWithSource(
      name,
      expand(command.getOptionValue(name)),
      command.getOptionValueSource(name)!,
    );
  }
  for (const [index, argument] of command.registeredArguments.entries()) {
    if (PATH_WORDS.test(argument.name() + argument.description))
      command.processedArgs[index] = expand(command.processedArgs[index]);
  }
}
