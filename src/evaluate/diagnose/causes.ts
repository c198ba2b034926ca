import type { SettingName } from "../../conditions/condition.js";

/** Another value for one setting of an arm, as its flag takes it, and in words that follow "Try". */
export interface Change {
  setting: SettingName;
  value: string;
  words: string;
}

const change = (setting: SettingName, value: string, words: string): Change => ({ setting, value, words });
const SUMMARY = change("memory", "summary", "a summary of all it has seen in every reply");
const REASONING = change("reasoning", "high", "more reasoning");

interface CauseEntry {
  /** What a table calls it. */
  name: string;
  /** A fitted cause is a likeness, and never a fact. The others are read off the log. */
  isFitted: boolean;
  /** It follows "The step" for one that is read, and "The move looks as if" for one that is fitted. */
  meaning: string;
  /** What to try, best first. */
  changes: readonly Change[];
}

/** The causes of an error, and their words wherever they are shown. */
export const CAUSES = {
  unreadable: {
    name: "Unreadable",
    isFitted: false,
    meaning: "named no direction",
    changes: [change("protocol", "tools", "tool calls in place of text")],
  },
  blind_batch: {
    name: "Blind batch",
    isFitted: false,
    meaning: "hit a wall not yet seen when the batch was sent",
    changes: [change("maxBatch", "1", "one move a call")],
  },
  wall: {
    name: "Wall",
    isFitted: false,
    meaning: "hit a wall that had been seen",
    changes: [REASONING, SUMMARY],
  },
  forgot: {
    name: "Forgot",
    isFitted: true,
    meaning: "made from the last few observations alone",
    changes: [SUMMARY, change("history", "all", "sending it all its turns")],
  },
  straight_line: {
    name: "Straight line",
    isFitted: true,
    meaning: "aimed as the crow flies, whatever the walls",
    changes: [REASONING, change("memory", "probe", "the map probe")],
  },
  not_ready: {
    name: "Not ready",
    isFitted: true,
    meaning: "aimed at a task whose needs were not met",
    changes: [SUMMARY, change("names", "given", "meaningful task names")],
  },
  goal_ignored: {
    name: "Goal ignored",
    isFitted: true,
    meaning: "aimed elsewhere while the goal was ready",
    changes: [change("strategy", "exploitation", "advice to use what it knows")],
  },
  slip: {
    name: "Slip",
    isFitted: true,
    meaning: "made at random",
    changes: [change("temperature", "0", "a lower temperature"), REASONING],
  },
} as const satisfies Record<string, CauseEntry>;

export type Cause = keyof typeof CAUSES;
export const CAUSE_NAMES = Object.keys(CAUSES) as Cause[];

/** Where a failure stopped, earliest first. */
export const STAGES = {
  undiscovered: { name: "Undiscovered", meaning: "never found enough tasks to win" },
  unfinished: { name: "Unfinished", meaning: "found enough tasks, but never readied the goal" },
  unreached: { name: "Unreached", meaning: "had the goal ready, but did not reach it" },
} as const;

export type Stage = keyof typeof STAGES;
export const STAGE_NAMES = Object.keys(STAGES) as Stage[];

/** The figures of where the steps went. Fewer is better. */
export const STEP_FIGURES = {
  search_steps: { name: "Search steps", meaning: "until the tasks found were enough to win" },
  excess_finish: { name: "Excess finish", meaning: "steps after that beyond the fewest, in a win" },
  detour_steps: { name: "Detour steps", meaning: "beyond the shortest way from one progress to the next" },
} as const;

export type StepFigure = keyof typeof STEP_FIGURES;
export const STEP_FIGURE_NAMES = Object.keys(STEP_FIGURES) as StepFigure[];

export const cautionFor = (player: string): string =>
  `Fitted causes say what the moves look like, not what ${player} thought.`;
export const FITTED_CAUTION = cautionFor("the agent");
export const NOT_FITTED = "Causes are fitted only on the grid, so only walls and unreadable moves are named.";
