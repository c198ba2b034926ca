import { counted } from "../../common/text.js";
import { countedInThousands, percent } from "../format/wording.js";
import { CAUSES, type Change } from "./causes.js";
import { FEWEST_ERRORS, type Findings } from "./diagnose.js";

/** Below this share of its steps, an agent's errors are not what sets it apart. */
const HARDLY_ANY = 0.01;
/** When a cause's own changes are all in force, this shows whether the agent can correct itself. */
const LAST_RESORT: Change = { setting: "feedback", value: "step", words: "telling it of each error" };
const HARD: Change = { setting: "suite", value: "hard", words: "the hard suite" };
const ON_THE_GRID: Change = { setting: "world", value: "grid", words: "the same maps on the grid" };

/** What a diagnosis comes to, and the changes that would test it, best first. */
export interface Conclusion {
  sentence: string;
  changes: readonly Change[];
}

/** A diagnosis speaks of an agent, or to a person who has played. */
const VOICES = {
  agent: { whose: "its", makes: "It makes", so: "tell it from others by steps and cost" },
  person: { whose: "your", makes: "You make", so: "what is left to gain is in fewer steps" },
};

export function concludeFrom(
  { episodes, steps, errors, causes, main_cause, memory_steps }: Findings,
  voice: keyof typeof VOICES = "agent",
): Conclusion {
  const { whose, makes, so } = VOICES[voice];
  if (episodes === 0)
    return { sentence: "No episode counts yet, so there is nothing to diagnose.", changes: [] };
  const made = `${counted(errors, "error")} in ${countedInThousands(steps, "step")}`;
  if (errors <= steps * HARDLY_ANY) {
    return {
      sentence: `${makes} hardly an error (${made}), so ${so}.`,
      changes: [HARD],
    };
  }
  if (errors < FEWEST_ERRORS) {
    return {
      sentence: `With ${made}, there are too few to name a cause. That takes ${FEWEST_ERRORS}, so play more maps.`,
      changes: [HARD],
    };
  }
  if (main_cause === null) {
    return {
      sentence: `Most of ${whose} errors have no cause that the log can tell, and causes are fitted only on the grid.`,
      changes: [ON_THE_GRID],
    };
  }
  const { isFitted, meaning, changes } = CAUSES[main_cause];
  const what = isFitted ? `look as if ${meaning}` : meaning;
  const span = main_cause === "forgot" && memory_steps !== null ? ` (about ${memory_steps})` : "";
  return {
    sentence: `${percent(causes[main_cause]!)} of ${whose} errors ${what}${span}.`,
    changes: [...changes, LAST_RESORT],
  };
}
