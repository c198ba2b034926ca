import type { Knowledge } from "../worlds/knowledge.js";

/** What an agent's knowledge asks of it before a step. The index is the state's number. */
export const STATES = ["mixed_goal", "explore_only", "exploit_only", "mixed_non_goal"] as const;
export type State = (typeof STATES)[number];

export const MIXED_GOAL = 0;
export const EXPLORE_ONLY = 1;
export const EXPLOIT_ONLY = 2;
export const MIXED_NON_GOAL = 3;

export function stateOf({ tasks, frontierCount }: Knowledge): number {
  if (tasks.readyGoalCell >= 0) return MIXED_GOAL;
  if (tasks.readyByCell.size === 0) return EXPLORE_ONLY;
  return frontierCount === 0 ? EXPLOIT_ONLY : MIXED_NON_GOAL;
}

/** Each frontier place is a target, and so is each cell with a ready task. A ready goal is the only one. */
export function countTargets({ tasks, frontierCount }: Knowledge): number {
  return tasks.readyGoalCell >= 0 ? 1 : frontierCount + tasks.readyByCell.size;
}

/** Whether arriving at a place shows a new cell or activates a task. Knowledge can tell beforehand. */
export function isProgress({ isFrontier, tasks, topology }: Knowledge, place: number): boolean {
  return isFrontier[place] === 1 || tasks.hasReadyAt(place >> topology.placeBits);
}

/** Whether arriving at a place reaches a target. */
export function isTarget(knowledge: Knowledge, place: number): boolean {
  const { readyGoalCell } = knowledge.tasks;
  return readyGoalCell >= 0
    ? place >> knowledge.topology.placeBits === readyGoalCell
    : isProgress(knowledge, place);
}
