import type { Command } from "commander";

/** Adds the flags that `model:` agents read. Each reaches them in `AgentFlags`, by commander's name for it. */
export function addModelFlags(command: Command): void {
  command.optionsGroup("Models:");
}
