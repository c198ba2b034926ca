import type { WorldName } from "../worlds/game.js";

// The first value of each list is the default.
export const STRATEGIES = ["base", "exploration", "exploitation", "balance"] as const;
export const MEMORIES = ["probe", "none", "summary"] as const;
export const NAMINGS = ["given", "symbolic"] as const;
export const FEEDBACKS = ["none", "end", "step"] as const;
export const PRESETS = ["paper"] as const;

/** The resolved settings of a session. Results under different conditions are never pooled. */
export interface Condition {
  /** The hash of the suite's content, or "fresh". */
  suite: string;
  world: WorldName;
  strategy: (typeof STRATEGIES)[number];
  memory: (typeof MEMORIES)[number];
  max_batch: number;
  names: (typeof NAMINGS)[number];
  /** Null for each map's own budget. */
  budget_factor: number | null;
  feedback: (typeof FEEDBACKS)[number];
  preset: (typeof PRESETS)[number] | null;
  /** Set when the known map was drawn for the player, which is a memory whatever `memory` says. */
  view?: true;
}
