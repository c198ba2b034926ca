import type { Command, Option } from "commander";
import { COMMANDS } from "../../src/cli/commands.js";
import { createProgram } from "../../src/cli/main.js";
import { groupBy } from "../../src/common/group-by.js";
import { listed } from "../../src/common/text.js";
import { fenced, GENERATED, page } from "./markdown.js";

/** Each flag stands once: one that several commands take alike has a section of its own. */
export async function commandsPage(): Promise<string> {
  const { commands } = await createProgram(COMMANDS);
  const uses = commands.flatMap((command) =>
    visibleOf(command).map((option) => ({ option, taker: command.name() })),
  );
  const flags = groupBy(uses, ({ option }) => `${option.flags} ${option.description}`).map((same) => ({
    option: same[0]!.option,
    takers: same.map(({ taker }) => `\`${taker}\``),
  }));
  const shared = groupBy(
    flags.filter(({ takers }) => takers.length > 1),
    ({ takers }) => String(takers),
  );
  const isOwn = (option: Option): boolean =>
    flags.some((flag) => flag.option === option && flag.takers.length === 1);
  const linesOf = (options: Option[]): string[] =>
    options.length > 0
      ? [fenced("text", options.map((option) => lineOf(commands[0]!, option)).join("\n"))]
      : [];
  return page(
    GENERATED,
    "# Commands",
    "Results go to stdout, and progress and warnings to stderr. `--help` gives examples, and [Formats and limits](formats.md) the exit statuses.",
    ...commands.flatMap((command) => [
      `## forage ${command.name()}`,
      `\`forage ${command.name()} ${command.usage()}\`: ${command.description()}`,
      ...linesOf(visibleOf(command).filter(isOwn)),
    ]),
    "## Shared flags",
    ...shared.flatMap((same) => [
      `${listed(same[0]!.takers, "and")}:`,
      ...linesOf(same.map(({ option }) => option)),
    ]),
  );
}

const visibleOf = (command: Command): Option[] => command.options.filter((option) => !option.hidden);

function lineOf(command: Command, option: Option): string {
  const help = command.createHelp();
  help.helpWidth = 110;
  return help.formatItem(option.flags, 28, help.optionDescription(option), help).replace(/^ {2}/gm, "");
}
