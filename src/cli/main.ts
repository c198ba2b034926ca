import { Command, CommanderError } from "commander";
import { causeOf, errorCode, InputError, JobError } from "../common/errors.js";
import { PRODUCT_VERSION } from "../common/package.js";
import { expandPaths } from "./path-flags.js";
import { complain } from "./terminal.js";

/** Runs the command line, and turns whatever goes wrong into a message and an exit status. */
export async function main(commands: Commands): Promise<void> {
  process.stdout.on("error", (error) => {
    // A reader that has seen enough, such as `head`, is no failure.
    if (errorCode(error) === "EPIPE") process.exit();
    complain(`The output cannot be written: ${causeOf(error)}.`);
    process.exit(1);
  });
  process.stderr.on("error", () => {});

  try {
    // Left to guess, commander misreads the arguments under the Electron that runs desktop bundles.
    await (await createProgram(commands, process.argv[2])).parseAsync(process.argv);
  } catch (error) {
    process.exitCode = complainOf(error);
  }
}

function complainOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof InputError || error instanceof JobError) {
    complain(error.message);
    return error instanceof InputError ? 2 : 1;
  }
  if (process.env.FORAGE_DEBUG) throw error;
  const { path, syscall } = error as NodeJS.ErrnoException;
  if (syscall) complain(`${path ?? "A file"} cannot be used: ${causeOf(error)}.`);
  else complain(`Unexpected error: ${causeOf(error)}. Set FORAGE_DEBUG=1 to see where.`);
  return 1;
}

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
