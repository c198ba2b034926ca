import { InputError } from "../common/errors.js";
import { printable } from "../common/text.js";
import { type Condition, type Flags, resolveCondition, SESSION_SETTINGS } from "../conditions/condition.js";
import type { HeaderRecord } from "../log/records.js";
import { freshMap } from "../suite/fresh.js";
import type { generateMap } from "../suite/generate/generate-map.js";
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
  /** Draws maps in place of `generateMap`, when some are excluded. */
  generate?: typeof generateMap;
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

function freshSetup(condition: Condition, { limit, ids, split }: Selection): Setup {
  if (split)
    throw new InputError('--split cannot pick from "fresh". Give one of the benchmark\'s files as --suite.');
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

/** Refuses to go on with a named session under other flags than it was begun with. */
export function requireSameSetup(header: HeaderRecord, setup: Setup): void {
  const changes = differences(header, setup);
  if (changes.length === 0) return;
  throw new InputError(
    `The session "${header.session}" was begun with other settings: ${printable(changes.join("; "))}. ` +
      "Use those again, or choose another session name.",
  );
}

/** How a session's header differs from what the flags ask for now, a phrase for each difference. */
function differences(header: HeaderRecord, setup: Setup): string[] {
  const found: string[] = [];
  const compare = (flag: string, logged: unknown, asked: unknown): void => {
    const show = (value: unknown): string => (value == null || value === "" ? "not set" : String(value));
    if (show(logged) !== show(asked)) found.push(`${flag} was ${show(logged)}, and is now ${show(asked)}`);
  };
  if (header.condition.suite !== setup.condition.suite) {
    const describe = ({ suite, condition }: Setup): string => `${suite.name} (content ${condition.suite})`;
    compare("--suite", describe(header), describe(setup));
  }
  for (const setting of SESSION_SETTINGS) {
    const key = setting.key as keyof Condition;
    if (key !== "suite") compare(setting.flag, header.condition[key], setup.condition[key]);
  }
  compare("--limit", header.suite.limit, setup.suite.limit);
  compare("--map", header.suite.ids?.toSorted().join(), setup.suite.ids?.toSorted().join());
  compare("--split", header.suite.split, setup.suite.split);
  compare("--player", header.player, setup.player);
  if (setup.seed !== undefined) compare("--seed", header.seed, setup.seed);
  if (setup.agent !== undefined) compare("--agent-name", header.agent, setup.agent);
  return found;
}

export interface MapSource {
  /** The map that a session hands out as its nth, from 0. */
  at(index: number): ForageMap;
  named(id: string): ForageMap | undefined;
}

/** Sessions share their suite's list of maps, and so its index. */
const indexes = new WeakMap<readonly ForageMap[], Map<string, ForageMap>>();

function sourceOf(maps: readonly ForageMap[]): MapSource {
  return {
    at: (index) => maps[index]!,
    named(id) {
      if (!indexes.has(maps)) indexes.set(maps, new Map(maps.map((map) => [map.id, map])));
      return indexes.get(maps)!.get(id);
    },
  };
}

/** A session's maps. One that was begun under other flags than the server's reads its own suite again. */
export function mapSourceFor({ condition, suite, seed }: HeaderRecord, setup: Setup | undefined): MapSource {
  const sameMaps =
    setup?.condition.suite === condition.suite &&
    setup.suite.limit === suite.limit &&
    setup.suite.split === suite.split &&
    String(setup.suite.ids) === String(suite.ids);
  if (sameMaps && setup.maps) return sourceOf(setup.maps);
  if (condition.suite === FRESH)
    return { at: (index) => freshMap(seed, index, setup?.generate), named: () => undefined };

  // The cause would name the suite's path and maps, which are not for an agent to learn.
  const unavailable = new InputError(
    "This session's suite has been changed or moved. Ask the user to restore it, or to start a new session.",
  );
  try {
    const reread = loadSuite(suite.source);
    if (reread.hash !== condition.suite) throw unavailable;
    return sourceOf(selectMaps(reread, suite));
  } catch (error) {
    throw error instanceof InputError ? unavailable : error;
  }
}
