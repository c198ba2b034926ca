import type { Command } from "commander";
import { wholeNumber } from "../common/number.js";
import { DEFAULT_MAX_BATCH, LARGEST_BATCH } from "../session/setup.js";
import type { Selection } from "../suite/select.js";

/** The flags that pick maps, as they were typed. */
export interface SelectionFlags {
  limit?: string;
  map?: string[];
  seed?: string;
}

/** Adds the flags of `ConditionFlags` and `SelectionFlags`. */
export function addConditionFlags(command: Command, heading = "Conditions:"): void {
  command
    .optionsGroup(heading)
    .option(
      "--suite <name|file>",
      "quick (default), standard, hard, cooking, crafting (default for voxel), fresh, or a file",
    )
    .option("--world <name>", "grid (default), or voxel for first-person pictures")
    .option(
      "--strategy <name>",
      "the advice in the rules: base (default), exploration, exploitation or balance",
    )
    .option(
      "--memory <mode>",
      "probe (default) recalls on request; none (default for voxel) does not; summary adds it to every reply",
    )
    .option(
      "--max-batch <n>",
      `the most actions in one call, 1 to ${LARGEST_BATCH} (default ${DEFAULT_MAX_BATCH})`,
    )
    .option("--names <mode>", "given (default), or symbolic to swap task names for codes")
    .option(
      "--budget-factor <f>",
      "steps allowed for each open cell, doubled in the voxel world (default: each map's own budget)",
    )
    .option("--feedback <when>", "tell the agent its errors: none (default), end or step")
    .option("--preset <name>", "paper: the benchmark's protocol, with no memory, batches or calculator")
    .optionsGroup("Picking maps:")
    .option("--limit <n>", "play only this many maps, spread evenly over the profiles")
    .option("--map <id>", "play only this map; may be repeated", (id, ids: string[] = []) => [...ids, id])
    .option("--seed <seed>", "the seed of fresh maps and of random agents")
    .optionsGroup("Options:");
}

export function selectionOf({ limit, map }: SelectionFlags): Selection {
  return { limit: limit === undefined ? undefined : wholeNumber("--limit", limit, 1), ids: map };
}
