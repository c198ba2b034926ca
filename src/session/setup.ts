import { choose } from "../common/choice.js";
import { InputError } from "../common/errors.js";
import { wholeNumber } from "../common/number.js";
import {
  type Condition,
  FEEDBACKS,
  MEMORIES,
  NAMINGS,
  PRESETS,
  STRATEGIES,
} from "../conditions/condition.js";
import type { HeaderRecord, SuiteRecord } from "../log/records.js";
import { FRESH, isFresh, loadSuite, type Suite } from "../suite/read-suite.js";
import { type Selection, selectMaps } from "../suite/select.js";
import { parseBudgetFactor } from "../worlds/budget.js";
import type { ForageMap } from "../worlds/map.js";
import { WORLD_NAMES } from "../worlds/registry.js";

export const DEFAULT_MAX_BATCH = 32;
export const LARGEST_BATCH = 256;
/** Below this, fresh maps would have no steps to play, and be passed over without end. */
const LEAST_FRESH_FACTOR = 0.1;

/** The flags that set a condition, one value each, as they were typed. */
export interface ConditionFlags {
  suite?: string;
  world?: string;
  strategy?: string;
  memory?: string;
  maxBatch?: string;
  names?: string;
  budgetFactor?: string;
  feedback?: string;
  preset?: string;
}

/** All that a new session is made from. */
export interface Setup
  extends Pick<HeaderRecord, "condition" | "suite">,
    Partial<Pick<HeaderRecord, "agent" | "agent_settings" | "seed" | "replicate" | "player" | "run">> {
  /** The maps to hand out, in order. Without them, they are drawn from the seed. */
  maps?: readonly ForageMap[];
}

/** Fills in the defaults and reads the suite. A flag that is given wins over the preset. */
export function resolveSetup(flags: ConditionFlags, selection: Selection = {}, load = loadSuite): Setup {
  const pick = <Choice extends string>(
    flag: string,
    given: string | undefined,
    choices: readonly Choice[],
  ): Choice => (given === undefined ? choices[0]! : choose(flag, given, choices));
  const world = pick("--world", flags.world, WORLD_NAMES);
  const preset = flags.preset === undefined ? null : choose("--preset", flags.preset, PRESETS);
  const settings: Omit<Condition, "suite"> = {
    world,
    strategy: pick("--strategy", flags.strategy, STRATEGIES),
    memory: pick("--memory", flags.memory ?? (preset || world === "voxel" ? "none" : undefined), MEMORIES),
    max_batch: wholeNumber(
      "--max-batch",
      flags.maxBatch ?? String(preset ? 1 : DEFAULT_MAX_BATCH),
      1,
      LARGEST_BATCH,
    ),
    names: pick("--names", flags.names, NAMINGS),
    budget_factor: parseBudgetFactor(flags.budgetFactor),
    feedback: pick("--feedback", flags.feedback, FEEDBACKS),
    preset,
  };
  const source = flags.suite ?? (world === "voxel" ? "crafting" : "quick");
  return isFresh(source) ? freshSetup(settings, selection) : suiteSetup(settings, load(source), selection);
}

function suiteSetup(settings: Omit<Condition, "suite">, suite: Suite, selection: Selection): Setup {
  const maps = selectMaps(suite, selection);
  const record: SuiteRecord = { name: suite.name, source: suite.source, size: maps.length, ...selection };
  return { condition: { suite: suite.hash, ...settings }, suite: record, maps };
}

function freshSetup(settings: Omit<Condition, "suite">, { limit, ids }: Selection): Setup {
  if (ids?.length)
    throw new InputError('--map cannot pick from "fresh", whose maps are new. Use --seed and --limit.');
  if ((settings.budget_factor ?? 1) < LEAST_FRESH_FACTOR) {
    throw new InputError(
      `--budget-factor leaves no steps on small "fresh" maps. Use ${LEAST_FRESH_FACTOR} or more.`,
    );
  }
  return {
    condition: { suite: FRESH, ...settings },
    suite: { name: FRESH, source: FRESH, size: limit ?? null, limit },
  };
}
