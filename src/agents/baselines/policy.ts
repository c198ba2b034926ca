import type { Random } from "../../suite/generate/random.js";
import type { Knowledge } from "../../worlds/knowledge.js";

/** Chooses the next action from what is known. It lasts for one episode, and may keep a plan. */
export type Policy = (knowledge: Knowledge) => number;

export interface Baseline {
  /** Whether it draws random numbers. */
  isSeeded?: boolean;
  start(random: Random): Policy;
  /** How many of its last observations it keeps, if not all. */
  span?: number;
  /** How many steps it goes straight on, without looking, once it enters a new cell. */
  stride?: number;
}
