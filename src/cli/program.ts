import { Command } from "commander";
import { PRODUCT_VERSION } from "../common/package.js";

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
    .showHelpAfterError("(add --help for the usage and an example)")
    .addHelpText("after", "\nExample:\n  forage run --agent baseline:frontier_revisit --out runs/first");
  const names = asked !== undefined && Object.hasOwn(commands, asked) ? [asked] : Object.keys(commands);
  for (const name of names) (await commands[name]!()).define(program.command(name));
  return program;
}
