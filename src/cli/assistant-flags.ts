import type { Command } from "commander";

/** Adds the flags that `assistant:` agents read. Each reaches them in `AgentFlags`. */
export function addAssistantFlags(command: Command): void {
  command
    .optionsGroup("Assistants:")
    .option("--nudges <n>", "how many times one that stops early is told to go on (default 3)")
    .option("--allow-tools", "let it use its own shell, file and web tools, unasked: a condition of its own");
}
