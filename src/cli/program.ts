import { Command } from "commander";
import { PRODUCT_VERSION } from "../common/package.js";
import { expandHome } from "../common/paths.js";

interface CommandModule {
  /** Adds the command's description, flags, example and action. */
  define(command: Command): void;
}

export type Commands = Record<string, () => Promise<CommandModule>>;

/** The command line. Only the command that is asked for is loaded, or all of them for help. */
export async function createProgram(commands: Commands, asked?: string): Promise<Command> {
  const program = new Command("forage")
    .description("Find out whether an agent fails to explore, or fails to use what it knows.")
    .version(PRODUCT_VERSION)
    .exitOverride()
    .hook("preAction", (_, command) => expandPaths(command))
    .showHelpAfterError("(add --help for the usage and an example)")
    .addHelpText("after", "\nExample:\n  forage run --agent baseline:frontier_revisit --out runs/first");
  const names = asked !== undefined && Object.hasOwn(commands, asked) ? [asked] : Object.keys(commands);
  for (const name of names) (await commands[name]!()).define(program.command(name));
  return program;
}

/** Expands `~` in every flag and argument that help calls a file, a folder, a path or a suite. */
function expandPaths(command: Command): void {
  const isPath = /file|folder|path|suite/i;
  const expand = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(expand) : typeof value === "string" ? expandHome(value) : value;
  for (const option of command.options) {
    const name = option.attributeName();
    if (!isPath.test(option.flags.split("<")[1] ?? "") || command.getOptionValue(name) === undefined)
      continue;
    command.setOptionValueWithSource(
      name,
      expand(command.getOptionValue(name)),
      command.getOptionValueSource(name)!,
    );
  }
  for (const [index, argument] of command.registeredArguments.entries()) {
    if (isPath.test(argument.name() + argument.description))
      command.processedArgs[index] = expand(command.processedArgs[index]);
  }
}
