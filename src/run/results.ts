import { evaluateLog, evaluateLogs } from "../evaluate/from-logs.js";
import type { Evaluation } from "../evaluate/row.js";
import type { RunFolder } from "./folder.js";
import { attemptsAt } from "./pending.js";
import type { Slot } from "./plan.js";

/** Scores the episodes that a command asked for, and no others that the folder may hold. */
export function evaluateSlots(slots: readonly Slot[], folder: RunFolder): Evaluation {
  const armOf = new Map(slots.flatMap((slot) => attemptsAt(slot, folder).map((path) => [path, slot.arm])));
  return evaluateLogs([...armOf.keys()], (file) => {
    const { maps, repeats } = armOf.get(file.path)!;
    const evaluation = evaluateLog(file);
    // A log tells the size of the command that began it, which may have been larger or smaller.
    for (const episode of evaluation.episodes) episode.planned = { all: maps.length * repeats };
    return evaluation;
  });
}
