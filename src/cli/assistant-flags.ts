import type { Command } from "commander";

/** Adds the flags that `assistant:` and `command:` agents read. Each reaches them in `AgentFlags`. */
export function addAssistantFlags(command: Command): void {
  command.optionsGroup("Assistants and commands:");
}
