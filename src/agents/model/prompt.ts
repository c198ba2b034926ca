import { listed } from "../../common/text.js";
import type { Condition } from "../../conditions/condition.js";
import { episodeRulesFor, MEMORY_RULES } from "../../session/wording.js";
import { WORLDS } from "../../worlds/registry.js";
import type { ModelOptions } from "./options.js";

/** Raised whenever a sentence in this file changes: wording moves results. It is part of the condition. */
export const PROMPT_VERSION = 1;

export const NO_CALL =
  "That reply called no tool, so nothing happened. The episode is still open: make a move.";
export const ONE_MOVE_A_TURN = "Not made, and no step was spent: only the first move of a turn counts.";
export const TURNS_LEFT_OUT = "Your earlier turns are left out.";
/** Providers refuse an empty message. */
export const EMPTY_REPLY = "(no reply)";
/** The model's words between a result and a picture, for a server that refuses the two in a row. */
export const AFTER_RESULTS = "OK.";

/** What the rules say of tasks, for a model that is sent the authors' observation record. */
const RECORD_FIELDS =
  "Each observation names the goal, and lists the tasks discovered and activated so far, and newly at this step. " +
  'A task\'s prerequisites list alternatives: [["A","B"],["C"]] means A and B, or else C; [[]] means nothing. ' +
  "Its successors are the tasks that need it. Both are shown when it is discovered, and may name tasks not yet found.";

/** Whether a model is sent the benchmark authors' observation record in place of the server's replies. */
export const sendsRecords = ({ preset }: Condition): boolean => preset === "leaderboard";

export const pictureLabel = (step: number): string => `Your view at step ${step}:`;

export function textFormat({ world }: Condition): string {
  const { actions } = WORLDS[world];
  return (
    `Reply with exactly one JSON object, such as {"move":"${actions[0]}"}, where the move is ${listed(actions, "or")}. ` +
    "Any other reply, even a code fence around it, wastes a step."
  );
}

/** The same for every turn and episode of a condition, so that providers can cache it. */
export function systemPrompt(
  condition: Condition,
  options: Pick<ModelOptions, "protocol" | "systemPrompt" | "promptFile">,
): string {
  const rules = options.systemPrompt ?? modelRules(condition, options.protocol === "tools");
  return options.promptFile === undefined ? rules : `${rules}\n\n${options.promptFile}`;
}

function modelRules(condition: Condition, hasTools: boolean): string {
  const withTools =
    condition.max_batch > 1
      ? "Play by calling move or submit_action_batch until the episode ends."
      : "Play by calling move, once a turn, until the episode ends.";
  return [
    episodeRulesFor(condition, sendsRecords(condition) ? RECORD_FIELDS : undefined),
    ...(hasTools || condition.memory !== "probe" ? MEMORY_RULES[condition.memory] : []),
    hasTools ? withTools : textFormat(condition),
  ].join(" ");
}
