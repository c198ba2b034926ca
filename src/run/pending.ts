import { lastRecord } from "../common/json-lines.js";
import { evaluateEach, joined } from "../evaluate/from-logs.js";
import type { Evaluation } from "../evaluate/row.js";
import { endingOfAttempt, INTERRUPTED, PLAYED_OUT } from "../log/endings.js";
import { readLog } from "../log/reader.js";
import type { Annotation } from "../session/session.js";
import { SessionStore } from "../session/store.js";
import type { RunFolder } from "./folder.js";
import { isOfAnotherRun, type Slot, sessionOf } from "./plan.js";

/** An episode that is still to be played. */
export interface Pending {
  slot: Slot;
  attempt: number;
  /** The session of an earlier attempt that was never closed. */
  unclosed?: string;
  /** How often a fault has cut it short. */
  faults?: number;
}

/** What is left to do, by the logs alone. An agent's failure is a result, and is never played again. */
export function findPending(slots: readonly Slot[], folder: RunFolder): Pending[] {
  return slots.flatMap((slot): Pending[] => {
    const { own, next } = attemptsAt(slot, folder);
    const attempt = own.at(-1) ?? 1;
    const session = sessionOf(slot, attempt);
    const path = folder.logs.get(session);
    // Nearly every log ends so, and its last line is far quicker to read than its game is to play again.
    if (path !== undefined && lastRecord(path)?.reason === PLAYED_OUT.reason) return [];
    const history = path === undefined ? undefined : readLog(path).history;
    const episode = history?.episodes[0];
    if (!episode) return [{ slot, attempt }];
    const { agent } = slot.arm;
    const ending = endingOfAttempt(episode, history.header, () => agent.review?.(folder.logDir, session));
    // A result that only lacks its `end` record gets it when its job comes up.
    if (!ending.fault) return episode.ending ? [] : [{ slot, attempt }];
    const faults = episode.faultSteps.length;
    if (agent.afterInterruption === "continue") return [{ slot, attempt, faults }];
    return [
      {
        slot,
        attempt: next,
        faults: faults && attempt,
        unclosed: episode.ending ? undefined : session,
      },
    ];
  });
}

/** The attempts at an episode that have a log, and the first number that is free for another. */
function attemptsAt(slot: Slot, folder: RunFolder): { own: number[]; next: number } {
  const own: number[] = [];
  let next = 1;
  for (; folder.logs.has(sessionOf(slot, next)); next++) {
    if (!isOfAnotherRun(folder, slot.arm, sessionOf(slot, next))) own.push(next);
  }
  return { own, next };
}

/** Marks an attempt as cut short, or a win that nobody checked for forbidden tools would count beside the next. */
export function closeAttempt(logDir: string, session: string): void {
  annotateLog(logDir, session, { type: "end", episode: 1, ...INTERRUPTED });
}

/** Adds to a log that nobody is playing. */
export function annotateLog(logDir: string, session: string, annotation: Annotation): void {
  const store = new SessionStore(logDir);
  try {
    store.open(session).annotate(annotation);
  } finally {
    store.close();
  }
}

/** Scores the episodes that a command asked for, and no others that the folder may hold. */
export function evaluateSlots(slots: readonly Slot[], folder: RunFolder): Evaluation {
  const logs = slots.flatMap((slot) =>
    attemptsAt(slot, folder).own.map((attempt) => ({
      path: folder.logs.get(sessionOf(slot, attempt))!,
      arm: slot.arm,
    })),
  );
  const parts = evaluateEach(logs.map(({ path }) => ({ path, wasNamed: true })));
  for (const [index, { arm }] of logs.entries()) {
    // A log tells the size of the command that began it, which may have been larger or smaller.
    for (const episode of parts[index]!.episodes) episode.planned = { all: arm.maps.length * arm.repeats };
  }
  return joined(parts);
}
