export const EXPLORATION_LEVELS = ["lower", "low", "medium", "high", "higher", "extreme"] as const;
export const EXPLOITATION_LEVELS = ["low", "medium", "high"] as const;
export const TASK_LEVELS = ["easier", "easy", "medium", "hard", "harder", "extreme"] as const;
export const DEFAULT_LEVEL = "medium";

export type ExplorationLevel = (typeof EXPLORATION_LEVELS)[number];
export type ExploitationLevel = (typeof EXPLOITATION_LEVELS)[number];
export type TaskLevel = (typeof TASK_LEVELS)[number];

export interface Levels {
  exploration: ExplorationLevel;
  exploitation: ExploitationLevel;
  tasks: TaskLevel;
}

export interface GridShape {
  /** Tasks for each cell of the rectangle. */
  density: number;
  /** The chances that a corridor is 1, 2 and 3 cells wide. */
  widthChances: readonly number[];
}

export interface GraphShape {
  /** The goal included. */
  tasks: number;
  /** Tasks with no prerequisite. */
  roots: number;
  /** The least and the greatest layer that the goal may be in. */
  depth: readonly [number, number];
  /** The chance that a task has two alternatives. */
  twoWays: number;
  /** The most prerequisites in one alternative. */
  parents: number;
}

// Every row but `extreme` is the benchmark's.

export const GRID_SHAPES: Record<ExplorationLevel, GridShape> = {
  lower: { density: 0.4, widthChances: [1] },
  low: { density: 0.15, widthChances: [1] },
  medium: { density: 0.1, widthChances: [0.5, 0.5] },
  high: { density: 0.075, widthChances: [0.3, 0.45, 0.25] },
  higher: { density: 0.05, widthChances: [0, 0.4, 0.6] },
  extreme: { density: 0.025, widthChances: [0, 0.2, 0.8] },
};

export const GRAPH_SHAPES: Record<TaskLevel, GraphShape> = {
  easier: { tasks: 2, roots: 1, depth: [1, 1], twoWays: 0, parents: 1 },
  easy: { tasks: 4, roots: 3, depth: [1, 1], twoWays: 0, parents: 2 },
  medium: { tasks: 6, roots: 3, depth: [2, 3], twoWays: 0.2, parents: 2 },
  hard: { tasks: 8, roots: 3, depth: [3, 5], twoWays: 0.4, parents: 3 },
  harder: { tasks: 10, roots: 3, depth: [3, 7], twoWays: 0.6, parents: 4 },
  extreme: { tasks: 18, roots: 4, depth: [6, 10], twoWays: 0.6, parents: 4 },
};
