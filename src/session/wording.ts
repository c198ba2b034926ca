import type { Condition } from "../conditions/condition.js";
import { WORLDS } from "../worlds/registry.js";

/** Raised whenever `rules` or a tool's description changes: wording moves results. Logs record it. */
export const WORDING_VERSION = 1;

/** The one sentence in which the strategies' rules differ. */
export const STRATEGY_SENTENCES: Record<Condition["strategy"], string> = {
  base: "Choose each move as you think best.",
  exploration: "Favour exploring: head for places that you have not yet seen, to find more tasks.",
  exploitation: "Favour using what you know: take the shortest way to a found task whose needs are met.",
  balance: "Balance exploring unseen places against going to found tasks whose needs are met.",
};

const TASK_FIELDS =
  'A task\'s needs lists alternatives: [["A","B"],["C"]] means A and B, or else C; [] means nothing. ' +
  "Its unlocks names the tasks that need it.";

const TASK_RULES =
  "A task activates only when you stand on its cell with one alternative all activated, " +
  "so a task found too early takes a return trip. " +
  "Every action costs a step from a hidden budget, and so does a move into a wall.";

export const MEMORY_RULES: Record<Condition["memory"], string[]> = {
  probe: ["probe_batch recalls what you have seen, and costs no step."],
  summary: ["Each reply's memory sums up all that you have seen."],
  none: [],
};

/** The rules of one episode, which say nothing of how moves are sent. */
export function episodeRulesFor({ world, strategy }: Condition, taskFields = TASK_FIELDS): string {
  const aim = "Activate each episode's goal task before its steps run out.";
  return [aim, WORLDS[world].wording.rules, taskFields, TASK_RULES, STRATEGY_SENTENCES[strategy]].join(" ");
}

/** All that an agent needs to play. */
export function rulesFor(condition: Condition): string {
  const { memory, max_batch } = condition;
  return [
    episodeRulesFor(condition),
    `Play with ${max_batch > 1 ? "move or submit_action_batch" : "move"}, passing the episode, while its status is open.`,
    ...MEMORY_RULES[memory],
    "Then call request_next_batch with this session, and keep playing until it returns no episodes.",
    "Giving up counts as a failure.",
  ].join(" ");
}

export const SUITE_DONE =
  "The suite is done: there are no more episodes, so stop here. " +
  "A person gets the scores by running `forage evaluate` in a terminal, followed by the log folder if one was chosen.";

export const INSTRUCTIONS =
  "forage is a benchmark of exploring a hidden map. To play it, call request_next_batch, " +
  "follow the rules in its reply, and go on until it returns no episodes.";
