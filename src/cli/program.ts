import { Command } from "commander";
import { PRODUCT_VERSION } from "../common/package.js";

interface CommandModule {
  /** Adds the command's description, flags, example and action. */
  define(command: Command): void;
}

const COMMANDS: Record<string, () => Promise<CommandModule>> = {
  serve: () => import("./serve.js"),
  play: () => import("./play.js"),

  evaluate: () => import("./evaluate.js"),
  compare: () => import("./compare.js"),
  report: () => import("./report.js"),
  replay: () => import("./replay.js"),
  export: () => import("./export.js"),

  run: () => import("./run.js"),
  worker: () => import("./worker.js"),

  generate: () => import("./generate.js"),

  config: () => import("./config.js"),
};

/** The command line. Only the command that is asked for is loaded, or all of them for help. */
export async function createProgram(asked?: string): Promise<Command> {
  const program = new Command("forage")
    .description("Find out whether an agent fails to explore, or fails to use what it knows.")
    .version(PRODUCT_VERSION)
    .exitOverride()
    .showHelpAfterError("(add --help for the usage and an example)")
    .addHelpText("after", "\nExample:\n  forage run --agent baseline:frontier_revisit --out runs/first");
  const names = asked !== undefined && Object.hasOwn(COMMANDS, asked) ? [asked] : Object.keys(COMMANDS);
  for (const name of names) (await COMMANDS[name]!()).define(program.command(name));
  return program;
}
