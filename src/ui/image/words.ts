import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { counted, listed } from "../../common/text.js";
import { thousands } from "../../evaluate/format/wording.js";
import { endingOf } from "../../evaluate/group-endings.js";
import type { Area } from "./area.js";
import type { ShownTask, TaskState } from "./discovery.js";
import type { Replay, Step } from "./replay.js";

// Captions keep to ASCII, which is what the font of a GIF has.

export const STATE_WORDS: Record<TaskState, string> = {
  unseen: "unseen",
  waiting: "waiting",
  ready: "ready",
  active: "done",
};
const KIND_WORDS = {
  exploration: "exploration error",
  exploitation: "exploitation error",
  both: "error of both kinds",
};
const ENDINGS = new Map([
  ["success", "Reached the goal"],
  ["budget_exhausted", "Ran out of steps"],
  ["gave_up", "Gave up"],
  ["incomplete", "Unfinished"],
]);
const BY_URGENCY: TaskState[] = ["ready", "waiting", "active", "unseen"];

export function titleOf({ row }: Replay): string {
  return `${row.agent} on ${row.map_id}`;
}

/** What happens at a moment: a few words, and then the reason. */
export function captionOf(replay: Replay, moment: number): [headline: string, detail: string] {
  const step = replay.stepAt(moment);
  if (step) return captionOfStep(step);
  if (moment === 0) return ["The start", "What is dimmed has not been seen."];
  const { row } = replay;
  const ending = ENDINGS.get(endingOf(row)) ?? `Stopped (${endingOf(row)})`;
  return [
    `${ending} after ${thousands(row.steps)} of ${thousands(row.action_budget)} steps allowed`,
    (["exploration", "exploitation"] as const)
      .map(
        (kind) =>
          `E${kind.slice(1)}: ${counted(row[`${kind}_errors`], "error")} in ${counted(row[`${kind}_eligible_steps`], "step")}.`,
      )
      .join(" "),
  ];
}

export function captionOfStep({
  step,
  action,
  kind,
  reason,
  acceptable,
}: Step): [headline: string, detail: string] {
  const move = `Step ${step}, ${action ?? "no direction"}`;
  if (!kind) return [move, reason];
  const instead =
    acceptable.length > 0 ? `Acceptable: ${listed(acceptable, "or")}.` : "No move was acceptable.";
  return [`${move}: ${KIND_WORDS[kind]}`, `${reason} ${instead}`];
}

/** Says which part of the map is drawn. Empty for the whole. */
export function describeArea({ discovery }: Replay, { left, bottom, columns, rows }: Area): string {
  if (columns === discovery.width && rows === discovery.height) return "";
  return `x ${left}-${left + columns - 1}, y ${bottom}-${bottom + rows - 1} of ${discovery.width} x ${discovery.height}`;
}

export function labelOf({ name, isGoal }: ShownTask): string {
  return isGoal ? `goal: ${name}` : name;
}

/** The tasks to list in so many lines. If not all fit, the goal and the ready ones come first. */
export function listTasks(tasks: ShownTask[], lines: number): { shown: ShownTask[]; rest: string } {
  if (tasks.length <= lines) return { shown: tasks, rest: "" };
  const rank = ({ isGoal, state }: ShownTask): number => (isGoal ? -1 : BY_URGENCY.indexOf(state));
  const shown = tasks.toSorted((a, b) => rank(a) - rank(b)).slice(0, lines - 1);
  return { shown, rest: `and ${tasks.length - shown.length} more` };
}

/** Shortens text to so many columns of fixed pitch. */
export function cutTo(text: string, columns: number): string {
  if (stringWidth(text) <= columns) return text;
  return `${wrapAnsi(text, columns - 1, { hard: true, wordWrap: false, trim: false }).split("\n")[0]}…`;
}
