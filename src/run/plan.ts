import { digest } from "../common/digest.js";
import { InputError } from "../common/errors.js";
import { quote } from "../common/text.js";
import { newSessionId } from "../session/handles.js";
import { freshMap } from "../suite/fresh.js";
import type { ForageMap } from "../worlds/map.js";
import type { Arm } from "./arms.js";
import type { Job } from "./job.js";

const DEFAULT_SEED = "0";
/** Enough to reach the largest fresh maps. */
export const DEFAULT_FRESH_MAPS = 30;
const MAX_EPISODES = 1_000_000;

export interface PlannedArm extends Arm {
  seed: string;
  maps: readonly ForageMap[];
  repeats: number;
}

/** An episode that a command asks for. */
export interface Slot {
  arm: PlannedArm;
  map: ForageMap;
  replicate: number;
  /** The session of its first attempt. The agent sees it, so it tells nothing of the map. */
  name: string;
}

/** Gives each arm its seed and maps, in keeping with what the folder holds already. */
export function planArms(
  arms: readonly Arm[],
  folder: { seedOf(fresh: boolean): string | undefined },
  repeats: number,
  givenSeed: string | undefined,
): PlannedArm[] {
  const sizeOf = ({ setup }: Arm): number => setup.suite.size ?? DEFAULT_FRESH_MAPS;
  const total = arms.reduce((sum, arm) => sum + sizeOf(arm) * repeats, 0);
  if (total > MAX_EPISODES) {
    throw new InputError(
      `This run has ${total} episodes, and the limit is ${MAX_EPISODES}. Lower --repeats or --limit, or split it.`,
    );
  }
  let fresh: Pick<PlannedArm, "seed" | "maps"> | undefined;
  let seed: string | undefined;
  return arms.map((arm) => {
    if (arm.setup.maps) {
      seed ??= settleSeed(givenSeed, folder.seedOf(false)) ?? DEFAULT_SEED;
      return { ...arm, repeats, seed, maps: arm.setup.maps };
    }
    fresh ??= drawFresh(settleSeed(givenSeed, folder.seedOf(true)) ?? newSessionId(), sizeOf(arm));
    return { ...arm, repeats, ...fresh };
  });
}

function drawFresh(seed: string, count: number): Pick<PlannedArm, "seed" | "maps"> {
  return { seed, maps: Array.from({ length: count }, (_, index) => freshMap(seed, index)) };
}

function settleSeed(given: string | undefined, recorded: string | undefined): string | undefined {
  if (given === undefined || recorded === undefined || given === recorded) return given ?? recorded;
  throw new InputError(
    `This run was begun with --seed ${quote(recorded)}, and cannot go on with ${quote(given)}. ` +
      "Use the first again, or choose another --out.",
  );
}

/** The arms take turns, so that a run which is cut short has played the same maps under each. */
export function slotsOf(arms: readonly PlannedArm[]): Slot[] {
  // A suite's hash covers its maps in order but not their ids, so it is its place that identifies a map.
  const wholes = new Set(arms.map(({ suite, maps }) => suite?.maps ?? maps));
  const places = new Map([...wholes].flatMap((maps) => maps.map((map, place) => [map, place])));
  const longest = arms.reduce((most, { maps }) => Math.max(most, maps.length), 0);
  const slots: Slot[] = [];
  for (let replicate = 0; replicate < arms[0]!.repeats; replicate++) {
    for (let index = 0; index < longest; index++) {
      for (const arm of arms) {
        const map = arm.maps[index];
        if (map) slots.push({ arm, map, replicate, name: digest([arm.id, places.get(map), replicate]) });
      }
    }
  }
  return slots;
}

export function sessionOf({ name }: Pick<Slot, "name">, attempt: number): string {
  return attempt === 1 ? name : `${name}-${attempt}`;
}

export function jobOf(slot: Slot, attempt: number): Job {
  const { spec, flags, setup, seed, maps, repeats } = slot.arm;
  return {
    session: sessionOf(slot, attempt),
    agent: spec,
    flags,
    condition: setup.condition,
    suite: { name: setup.suite.name, source: setup.suite.source, size: 1 },
    map: slot.map,
    seed,
    replicate: slot.replicate,
    planned: maps.length * repeats,
    attempt,
  };
}

/** The same episode, from its start and in a log of its own. */
export function nextAttempt(job: Job): Job {
  const attempt = job.attempt + 1;
  return { ...job, attempt, session: sessionOf({ name: job.session.replace(/-\d+$/, "") }, attempt) };
}
