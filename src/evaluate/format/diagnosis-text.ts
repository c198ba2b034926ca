import {
  CAUSES,
  type Cause,
  FITTED_CAUTION,
  NOT_FITTED,
  STAGE_NAMES,
  STAGES,
  STEP_FIGURES,
} from "../diagnose/causes.js";

import type { Findings } from "../diagnose/diagnose.js";
import { stepCount, thousands } from "./wording.js";

/** A cause with a smaller share of the errors is left to the JSON. */
export const LEAST_SHOWN = 0.05;

export type Fact = [label: string, text: string];

/** A fitted cause is only ever a likeness. */
export function meaningOf(cause: Cause): string {
  const { isFitted, meaning } = CAUSES[cause];
  return isFitted ? `as if ${meaning}` : meaning;
}

export function factsOf({ means, stages, episodes, errors, steps, rules }: Findings): Fact[] {
  // An agent that finishes only the short searches would otherwise seem quick.
  const among = stages.undiscovered > 0 ? ` in the ${episodes - stages.undiscovered} that found enough` : "";
  const spent = [
    means.search_steps !== null && `search ${stepCount(means.search_steps)}${among}`,
    means.finish_steps !== null &&
      `finish ${stepCount(means.finish_steps)} (shortest ${stepCount(means.shortest_finish)})`,
    `detours ${stepCount(means.detour_steps)}`,
  ];
  const failed = STAGE_NAMES.filter((stage) => stages[stage] > 0).map(
    (stage) => `${stages[stage]} ${STAGES[stage].meaning}`,
  );
  const byRule = Object.entries(rules)
    .filter(([, count]) => count > 0)
    .map(([rule, count]) => `${thousands(count)} ${rule.replace("_", " ")}`);
  return [
    ["Steps", spent.filter(Boolean).join(", ")],
    ["Failed", failed.join("; ") || "none"],
    [
      "Errors",
      errors === 0 ? "none" : `${thousands(errors)} in ${thousands(steps)} steps: ${byRule.join(", ")}`,
    ],
  ];
}

export function legendOf(groups: readonly Findings[]): string[] {
  const played = groups.filter(({ episodes }) => episodes > 0);
  return [
    `Steps are exact, and means for an episode. Search: ${STEP_FIGURES.search_steps.meaning}. ` +
      `Finish: the rest of a win. Detours: ${STEP_FIGURES.detour_steps.meaning}.`,
    ...(played.some(({ fitted }) => fitted) ? [FITTED_CAUTION] : []),
    ...(played.some(({ fitted }) => !fitted) ? [NOT_FITTED] : []),
  ];
}
