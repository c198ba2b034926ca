import { type Knowledge, NOWHERE } from "../../knowledge.js";
import { AHEAD_X, AHEAD_Y, type RelativeCell, SIGHT_ROWS } from "../sight.js";
import type { Look } from "./palette.js";

export interface ShownTask {
  name: string;
  look: Look;
}

/** A cell in front of the agent. Whether any ray reaches it is for the scene to find out. */
export interface ViewCell extends RelativeCell {
  isOpen: boolean;
  tasks: ShownTask[];
  /** The look of its most pressing task, if it has any. */
  look: Look | undefined;
}

/** How many columns of cells the outermost ray crosses on each side. */
const REACH = SIGHT_ROWS + 1;
const COLUMNS = 2 * REACH + 1;
const LOOKS: readonly Look[] = ["goal", "waiting", "done"];

/** Where a cell stands in a view. */
export function slotOf({ right, ahead }: RelativeCell): number {
  return ahead * COLUMNS + right + REACH;
}

/** What the agent knows of the cells in front of it. A ray from its pose reaches only known ones. */
export function viewFrom(knowledge: Knowledge): ViewCell[] {
  const [x, y] = knowledge.pointOf(knowledge.here >> 2);
  const [aheadX, aheadY] = [AHEAD_X[knowledge.here & 3]!, AHEAD_Y[knowledge.here & 3]!];
  const tasksByCell = new Map<number, ShownTask[]>();
  for (const { name, cell, state } of knowledge.tasks.found.values()) {
    const look = state === "active" ? "done" : name === knowledge.tasks.goal ? "goal" : "waiting";
    tasksByCell.set(cell, [...(tasksByCell.get(cell) ?? []), { name, look }]);
  }

  const view: ViewCell[] = [];
  for (let ahead = 0; ahead <= SIGHT_ROWS; ahead++) {
    for (let right = -REACH; right <= REACH; right++) {
      const cell = knowledge.cellAt(x + ahead * aheadX + right * aheadY, y + ahead * aheadY - right * aheadX);
      const tasks = tasksByCell.get(cell) ?? [];
      const look = LOOKS.find((look) => tasks.some((task) => task.look === look));
      view.push({ right, ahead, isOpen: cell !== NOWHERE, tasks, look });
    }
  }
  return view;
}
