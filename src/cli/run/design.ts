import { existsSync } from "node:fs";
import type { Command, OptionValues } from "commander";
import type { AgentFlags } from "../../agents/agent.js";
import { InputError } from "../../common/errors.js";
import { decimalNumber, wholeNumber } from "../../common/number.js";
import type { Design } from "../../run/arms.js";
import type { ConditionFlags } from "../../session/setup.js";
import { addAssistantFlags } from "../assistant-flags.js";
import { addConditionFlags, selectionOf } from "../condition-flags.js";
import { addModelFlags } from "../model-flags.js";

const CONDITIONS: readonly (keyof ConditionFlags)[] = [
  "suite",
  "world",
  "strategy",
  "memory",
  "maxBatch",
  "names",
  "budgetFactor",
  "feedback",
  "preset",
];
const AGENT_CONDITIONS = ["reasoning", "temperature", "maxOutputTokens", "history", "protocol", "frames"];
const MAX_COMBINATIONS = 10_000;
/** A timer holds no more than 2³¹ milliseconds. */
const LONGEST_TIMEOUT = 2_000_000;

/** Adds the flags that say what to play, and returns the way to read them. */
export function addDesignFlags(command: Command): (flags: OptionValues) => Design {
  addConditionFlags(command, "Conditions (each takes a comma list, and every combination is played):");
  const others = command.options.length;
  command
    .optionsGroup("Limits on an episode of a model, an assistant or a command:")
    .option("--timeout <seconds>", "fail an episode that takes longer")
    .option("--max-calls <n>", "fail an episode after this many calls that cost no step");
  addModelFlags(command);
  addAssistantFlags(command);
  command.optionsGroup("Options:");
  const agentFlagNames = command.options.slice(others).map((option) => option.attributeName());

  // A list may also be given by repeating its flag.
  for (const option of command.options) {
    const name = option.attributeName();
    if (![...CONDITIONS, ...AGENT_CONDITIONS].includes(name)) continue;
    option.argParser((text, earlier: unknown) => [
      ...(Array.isArray(earlier) ? earlier : []),
      ...(name === "suite" && existsSync(text) ? [text] : splitList(option.long!, text)),
    ]);
  }

  return (flags) => {
    if (flags.timeout !== undefined) decimalNumber("--timeout", flags.timeout, 0.001, LONGEST_TIMEOUT);
    if (flags.maxCalls !== undefined) wholeNumber("--max-calls", flags.maxCalls, 1);
    const count = [...CONDITIONS, ...AGENT_CONDITIONS].reduce(
      (all, name) => all * [flags[name]].flat().length,
      1,
    );
    if (count > MAX_COMBINATIONS) {
      throw new InputError(
        `The lists make ${count} combinations, and the limit is ${MAX_COMBINATIONS}. Shorten them.`,
      );
    }
    return {
      agents: flags.agent,
      conditions: combinations(flags, CONDITIONS),
      agentFlags: combinations(flags, agentFlagNames),
      selection: selectionOf(flags),
    };
  };
}

function splitList(flag: string, text: string): string[] {
  const items = text.split(",").map((item) => item.trim());
  if (items.includes(""))
    throw new InputError(`${flag} has an empty value. Write a list as a,b,c with no spaces.`);
  return items;
}

/** One value for each of the flags that were given, in every way. */
function combinations(flags: OptionValues, names: readonly string[]): AgentFlags[] {
  let found: AgentFlags[] = [{}];
  for (const name of names) {
    if (flags[name] === undefined) continue;
    found = found.flatMap((chosen) => [flags[name]].flat().map((value) => ({ ...chosen, [name]: value })));
  }
  return found;
}
