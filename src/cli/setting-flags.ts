import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { InputError } from "../common/errors.js";
import { choose, collect, wholeNumber } from "../common/flag-values.js";
import { expandHome } from "../common/paths.js";
import { listed } from "../common/text.js";
import { AGENT_SETTINGS, type NamedSetting, SESSION_SETTINGS } from "../conditions/condition.js";
import type { Given } from "../conditions/setting.js";
import { type Selection, SPLITS } from "../suite/select.js";

const MAX_JOBS = 1024;

/** The flags that pick maps, as they were typed. They are no part of a condition. */
export interface SelectionFlags {
  limit?: string;
  map?: string[];
  split?: string;
  seed?: string;
}

/** Adds the flags that shape a session and pick its maps. For `run`, each may sweep, and agents have theirs. */
export function addSettingFlags(command: Command, use: "serve" | "play" | "run"): void {
  const isRun = use === "run";
  command.optionsGroup(
    isRun ? "Conditions (most take a comma list, and every combination is played):" : "Conditions:",
  );
  for (const setting of SESSION_SETTINGS) {
    if (setting.commands?.includes(use) ?? true) command.addOption(optionFor(setting, isRun));
  }
  command
    .optionsGroup("Picking maps:")
    .option("--limit <n>", "play only this many maps, spread evenly over the profiles")
    .option("--map <id>", "play only this map; may be repeated", collect)
    .option("--split <name>", "of the benchmark's maps, play only train, validation or test")
    .option("--seed <seed>", "the seed of fresh maps and of random agents");
  for (const setting of isRun ? AGENT_SETTINGS : []) {
    // An ACP agent is an assistant with a command, and its flags stand with theirs.
    const [kind, ...others] = setting.readers.filter((reader) => reader !== "acp");
    command
      .optionsGroup(others.length === 0 ? `For ${kind}s:` : "For several kinds of agent:")
      .addOption(optionFor(setting, true));
  }
  command.optionsGroup("Options:");
}

/** Adds the flags that are a worker's own. */
export function addWorkerFlags(command: Command): void {
  for (const setting of AGENT_SETTINGS) {
    const { worker, sweep } = setting;
    if (worker)
      command.addOption(optionFor({ ...setting, ...worker, record: undefined }, sweep === "repeat"));
  }
}

/** "models and assistants" */
export function kindsOf({ readers }: NamedSetting): string {
  return listed(
    readers.map((kind) => (kind === "acp" ? "ACP agents" : `${kind}s`)),
    "and",
  );
}

export function jobsOf(given: string): number {
  return wholeNumber("--jobs", given, 1, MAX_JOBS);
}

export function selectionOf({ limit, map, split }: SelectionFlags): Selection {
  return {
    limit: limit === undefined ? undefined : wholeNumber("--limit", limit, 1),
    ids: map,
    split: split === undefined ? undefined : choose("--split", split, SPLITS),
  };
}

function optionFor(setting: NamedSetting, maySweep: boolean): Option {
  const { flag, argument = "", help, load, sweep, record } = setting;
  const notes = [
    Number.isFinite(setting.default) && `default ${setting.default}`,
    record === false && "no part of the condition",
  ].filter(Boolean);
  const option = new Option(
    `${flag} ${argument}`.trim(),
    notes.length > 0 ? `${help} (${notes.join("; ")})` : help,
  );
  const read = (text: string): Given => load?.(expandHome(text), flag) ?? text;
  if (!maySweep || !sweep) return load ? option.argParser(read) : option;
  return option.argParser((text, earlier: Given[] = []) => {
    const isOneFile = argument.includes("file") && existsSync(expandHome(text));
    return [...earlier, ...(sweep === "repeat" || isOneFile ? [text] : splitList(flag, text)).map(read)];
  });
}

function splitList(flag: string, text: string): string[] {
  const items = text.split(",").map((item) => item.trim());
  if (items.includes(""))
    throw new InputError(`${flag} has an empty value. Write a list as a,b,c with no spaces.`);
  return items;
}
