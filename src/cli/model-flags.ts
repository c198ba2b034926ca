import { type Command, Option } from "commander";
import { readPromptFile } from "../agents/model/prompt-file.js";

/** Adds the flags that `model:` agents read. Each reaches them in `AgentFlags`, by commander's name for it. */
export function addModelFlags(command: Command): void {
  command
    .optionsGroup("Models (all but --base-url and --retries are part of the condition):")
    .option("--base-url <url>", "the server of model:compatible, or another address for a named provider")
    .option(
      "--protocol <name>",
      'tools (default), or text (default under --preset paper): {"move":"up"} a turn',
    )
    .option("--history <all|n>", "send all turns (default), or only the last n")
    .option("--frames <n>", "earlier pictures kept beside the current one: 0, 1 or 2 (default)")
    .option("--reasoning <level>", "off, low, medium or high (default: the provider's)")
    .option("--keep-reasoning", "send earlier reasoning back to the model")
    .option("--temperature <t>", "0 to 2 (default: the provider's)")
    .option("--max-output-tokens <n>", "the longest answer; one that is cut off fails the episode")
    .option("--extra-body <json>", "an object to merge into each request; null removes a field")
    .addOption(promptFileOption())
    .option("--retries <n>", "further tries after a rate limit or a server's error (default 6)");
}

/** The file is read once and its text handed on, so every episode and worker has the same prompt. */
function promptFileOption(): Option {
  const option = new Option("--prompt-file <file>", "text to add to the system prompt, after the rules");
  option.attributeName = () => "promptText";
  return option.argParser(readPromptFile);
}
