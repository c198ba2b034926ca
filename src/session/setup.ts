import { InputError } from "../common/errors.js";
import { type Condition, type Flags, resolveCondition } from "../conditions/condition.js";
import type { HeaderRecord } from "../log/records.js";
import { FRESH, isFresh, loadSuite } from "../suite/read-suite.js";
import { type Selection, selectMaps } from "../suite/select.js";

import type { ForageMap } from "../worlds/map.js";

/** Below this, fresh maps would have no steps to play, and be passed over without end. */
const LEAST_FRESH_FACTOR = 0.1;

/** All that a new session is made from. */
export interface Setup
  extends Pick<HeaderRecord, "condition" | "suite">,
    Partial<
      Pick<HeaderRecord, "agent" | "agent_settings" | "file_names" | "seed" | "replicate" | "player" | "run">
    > {
  /** The maps to hand out, in order. Without them, they are drawn from the seed. */
  maps?: readonly ForageMap[];
}

/** Fills in the defaults and reads the suite. */
export function resolveSetup(flags: Flags, selection: Selection = {}, load = loadSuite): Setup {
  const condition = resolveCondition(flags);
  if (isFresh(condition.suite)) return freshSetup(condition, selection);
  const suite = load(condition.suite);
  const maps = selectMaps(suite, selection);
  const record = { name: suite.name, source: suite.source, size: maps.length, ...selection };
  return { condition: { ...condition, suite: suite.hash }, suite: record, maps };
}

function freshSetup(condition: Condition, { limit, ids }: Selection): Setup {
  if (ids?.length)
    throw new InputError('--map cannot pick from "fresh", whose maps are new. Use --seed and --limit.');
  if ((condition.budget_factor ?? 1) < LEAST_FRESH_FACTOR) {
    throw new InputError(
      `--budget-factor leaves no steps on small "fresh" maps. Use ${LEAST_FRESH_FACTOR} or more.`,
    );
  }
  return {
    condition: { ...condition, suite: FRESH },
    suite: { name: FRESH, source: FRESH, size: limit ?? null, limit },
  };
}
