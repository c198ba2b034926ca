import type { Knowledge } from "./knowledge.js";
import type { Point } from "./map.js";
import { copySighting } from "./observation.js";
import type { KnownTask, Sighting } from "./task-knowledge.js";

/** The way the agent faces, for each heading. */
const FACINGS = ["+y", "+x", "-y", "-x"] as const;

export interface TaskSummary extends Sighting {
  at: Point;
  state: KnownTask["state"];
}

/** All that has been observed in an episode. In the voxel world, points count from the start. */
export interface Summary {
  goal: string;
  position: Point;
  /** In the voxel world only. */
  facing?: string;
  /** In the voxel world, the open cells seen. */
  visited: Point[];
  /** In the voxel world, the cells from which something new can be seen. */
  frontier: Point[];
  walls: Point[];
  tasks: TaskSummary[];
  activated: string[];
  ready: string[];
}

export function summarize(knowledge: Knowledge): Summary {
  const { tasks, here, topology } = knowledge;
  const cells = Array.from({ length: knowledge.cellCount }, (_, cell) => cell);
  const points = (wanted: (cell: number) => boolean): Point[] =>
    inOrder(cells.filter(wanted).map((cell) => knowledge.pointOf(cell)));
  return {
    goal: tasks.goal,
    position: knowledge.pointOf(here >> topology.placeBits),
    ...(topology.placeBits > 0 && { facing: FACINGS[here & 3] }),
    visited: points((cell) => knowledge.isVisited(cell)),
    frontier: points((cell) => isFrontierCell(knowledge, cell)),
    walls: inOrder(knowledge.knownWalls()),
    tasks: [...tasks.found.values()].map((task) => summarizeTask(knowledge, task)),
    activated: [...tasks.active],
    ready: tasks.ready.map(({ name }) => name),
  };
}

export function summarizeTask(knowledge: Knowledge, task: KnownTask): TaskSummary {
  const { name, needs, unlocks } = copySighting(task);
  return { name, at: knowledge.pointOf(task.cell), needs, unlocks, state: task.state };
}

export function isFrontierCell({ isFrontier, topology: { placeBits } }: Knowledge, cell: number): boolean {
  return isFrontier.slice(cell << placeBits, (cell + 1) << placeBits).includes(1);
}

function inOrder(points: Point[]): Point[] {
  return points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}
