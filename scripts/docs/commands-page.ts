import type { Command } from "commander";
import { COMMANDS } from "../../src/cli/commands.js";
import { createProgram } from "../../src/cli/main.js";
import { fenced, GENERATED, page, table } from "./markdown.js";

export async function commandsPage(): Promise<string> {
  const { commands } = await createProgram(COMMANDS);
  return page(
    GENERATED,
    "# Commands",
    "Results go to stdout, and progress and warnings to stderr. [Formats and limits](formats.md) lists the exit statuses.",
    table(
      ["Command", "Does"],
      commands.map((command) => [
        `[\`${command.name()}\`](#forage-${command.name()})`,
        command.description(),
      ]),
    ),
    ...commands.flatMap((command) => [`## forage ${command.name()}`, fenced("text", helpOf(command))]),
  );
}

function helpOf(command: Command): string {
  let text = "";
  command.configureOutput({
    writeOut: (piece) => {
      text += piece;
    },
    getOutHelpWidth: () => 100,
    getOutHasColors: () => false,
  });
  command.outputHelp();
  return text.trim();
}
