import { digest } from "../common/digest.js";
import { InputError } from "../common/errors.js";
import { quote } from "../common/text.js";
import { newSessionId } from "../session/handles.js";
import { freshMap } from "../suite/fresh.js";
import type { ForageMap } from "../worlds/map.js";
import { type Arm, isSeeded } from "./arms.js";
import type { Job } from "./job.js";

const DEFAULT_SEED = "0";
/** Enough to reach the largest fresh maps. */
export const DEFAULT_FRESH_MAPS = 30;
const MAX_EPISODES = 1_000_000;

export interface PlannedArm extends Arm {
  seed: string;
  maps: readonly ForageMap[];
}

/** An episode that a command asks for. */
export interface Slot {
  arm: PlannedArm;
  map: ForageMap;
  replicate: number;
  /** The session of its first attempt. The agent sees it, so it tells nothing of the map. */
  name: string;
}

/** What a plan must know of its folder. */
interface EarlierRuns {
  logs: ReadonlyMap<string, string>;
  headerOf(session: string): { seed: string } | undefined;
  seedOf(fresh: boolean): string | undefined;
}

/** Gives each arm its seed and maps, in keeping with what the folder holds already. */
export function planArms(
  arms: readonly Arm[],
  folder: EarlierRuns,
  givenSeed: string | undefined,
): PlannedArm[] {
  const sizeOf = ({ setup }: Arm): number => setup.suite.size ?? DEFAULT_FRESH_MAPS;
  const total = arms.reduce((sum, arm) => sum + sizeOf(arm) * arm.repeats, 0);
  if (total > MAX_EPISODES) {
    throw new InputError(
      `This run has ${total} episodes, and the limit is ${MAX_EPISODES}. Lower --repeats or --limit, or split it.`,
    );
  }
  let fresh: Pick<PlannedArm, "seed" | "maps"> | undefined;
  const mostFresh = arms.reduce((most, arm) => (arm.setup.maps ? most : Math.max(most, sizeOf(arm))), 0);
  let seed: string | undefined;
  return arms.map((arm) => {
    if (arm.setup.maps) {
      seed ??= settleSeed(givenSeed, folder.seedOf(false)) ?? DEFAULT_SEED;
      return { ...arm, seed, maps: arm.setup.maps };
    }
    fresh ??= drawFresh(settleSeed(givenSeed, folder.seedOf(true)) ?? newSessionId(), mostFresh);
    return { ...arm, seed: fresh.seed, maps: fresh.maps.slice(0, sizeOf(arm)) };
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
export function slotsOf(arms: readonly PlannedArm[], folder: EarlierRuns): Slot[] {
  // A suite's hash covers its maps in order but not their ids, so it is its place that identifies a map.
  const wholes = new Set(arms.map(({ suite, maps }) => suite?.maps ?? maps));
  const places = new Map([...wholes].flatMap((maps) => maps.map((map, place) => [map, place])));
  const longest = arms.reduce((most, { maps }) => Math.max(most, maps.length), 0);
  const mostRepeats = arms.reduce((most, { repeats }) => Math.max(most, repeats), 0);
  const slots: Slot[] = [];
  for (let replicate = 0; replicate < mostRepeats; replicate++) {
    for (let index = 0; index < longest; index++) {
      for (const arm of arms) {
        const map = arm.maps[index];
        if (!map || replicate >= arm.repeats) continue;
        const name = slotNameOf(arm.id, places.get(map)!, replicate);
        slots.push({ arm, map, replicate, name: nameIn(folder, arm, name) });
      }
    }
  }
  return slots;
}

export function slotNameOf(armId: string, place: number, replicate: number): string {
  return digest([armId, place, replicate]);
}

/** Runs that differ only in their seed name their logs alike. Where another's has been copied in, this one yields. */
function nameIn(folder: EarlierRuns, arm: PlannedArm, name: string): string {
  if (!isSeeded(arm)) return name;
  const other = digest([name, arm.seed]);
  return folder.logs.has(other) || isOfAnotherRun(folder, arm, name) ? other : name;
}

/** Whether the folder has a log of this name that was played under another seed, where that matters. */
export function isOfAnotherRun(folder: EarlierRuns, arm: PlannedArm, session: string): boolean {
  return isSeeded(arm) && (folder.headerOf(session)?.seed ?? arm.seed) !== arm.seed;
}

export function sessionOf({ name }: Pick<Slot, "name">, attempt: number): string {
  return attempt === 1 ? name : `${name}-${attempt}`;
}

/** The name of the slot that a session is an attempt at. */
export function withoutAttempt(session: string): string {
  return session.replace(/-\d+$/, "");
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
  return { ...job, attempt, session: sessionOf({ name: withoutAttempt(job.session) }, attempt) };
}
