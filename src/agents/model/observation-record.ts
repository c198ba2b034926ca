import { isObject } from "../../common/json.js";
import type { ShownObservation } from "../../session/replies.js";
import type { TaskKnowledge } from "../../worlds/task-knowledge.js";

/**
 * An observation as the benchmark's authors send it to a model. It has no word for an invalid action or for
 * the episode's end. `tasks` may be from a later step, since only what never changes is read from it.
 */
export function observationRecord(shown: ShownObservation, tasks: TaskKnowledge): string {
  const { discovered = [], activated = [] } = shown;
  const successorsOf = (names: readonly string[]): object =>
    Object.fromEntries(names.map((name) => [name, sorted(tasks.found.get(name)!.unlocks)]));
  const found = discovered.map(({ name }) => name);
  return pythonJson({
    t: shown.step,
    position: shown.position,
    legal_moves: shown.legal_moves,
    goal: tasks.goal,
    discovered: sorted(shown.all_discovered!),
    activated: sorted(shown.all_activated!),
    newly_discovered: sorted(found),
    newly_activated: sorted(activated),
    newly_discovered_prerequisites: Object.fromEntries(
      discovered.map(({ name, needs }) => [name, needs.length > 0 ? needs : [[]]]),
    ),
    newly_discovered_successors: successorsOf(found),
    newly_activated_successors: successorsOf(activated),
    // Only under a flag that departs from the preset.
    memory: shown.memory,
    verdict: shown.verdict,
  });
}

/** Python orders text by code point, as UTF-8 bytes are ordered and UTF-16 units are not. */
function sorted(names: readonly string[]): string[] {
  return names.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
}

/** As `json.dumps(value, sort_keys=True)`. No object can hold that order when a task is named `2345`. */
function pythonJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(pythonJson).join(", ")}]`;
  if (isObject(value)) {
    const keys = sorted(Object.keys(value)).filter((key) => value[key] !== undefined);
    return `{${keys.map((key) => `${pythonJson(key)}: ${pythonJson(value[key])}`).join(", ")}}`;
  }
  return JSON.stringify(value).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
