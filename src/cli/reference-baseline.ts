import { scoreBaseline } from "../agents/baselines/driver.js";
import type { ReferenceBaseline } from "../mcp/view/totals.js";

const NAME = "frontier_revisit";

/** What a person's totals are set beside: a baseline that forgets nothing, and plays in both worlds. */
export const REFERENCE_BASELINE: ReferenceBaseline = {
  name: NAME,
  score: (episode) => scoreBaseline(NAME, episode),
};
