import type { Rule } from "../../metric/judge.js";
import type { Play } from "../../metric/playthrough.js";
import { Trace } from "../../trace/trace.js";
import { bearingOf, cellBeside } from "../../trace/verdicts.js";
import { UNKNOWN_ACTION } from "../../worlds/game.js";
import type { Cause } from "./causes.js";

export type ErrorRule = Extract<Rule, "invalid" | "no_gain" | "stale">;

/** The errors of an episode. An invalid step has its cause, which the log tells. */
export function findErrors(play: Play): { step: number; rule: ErrorRule; cause: Cause | null }[] {
  const trace = new Trace(play);
  return trace.errors.map((step) => {
    const rule = trace.ruleAt(step) as ErrorRule;
    return { step, rule, cause: rule === "invalid" ? causeOfInvalid(play, trace, step) : null };
  });
}

function causeOfInvalid({ world, board, actions, sentAt }: Play, trace: Trace, step: number): Cause {
  const action = actions[step - 1]!;
  if (action === UNKNOWN_ACTION) return "unreadable";
  const sent = sentAt?.get(step);
  if (sent === undefined) return "wall";
  const pose = trace.poseAt(step);
  const [x, y] = cellBeside(pose.position, bearingOf(world, world.actions[action]!, pose));
  const [left, bottom] = world.originOn(board);
  return trace.knowledgeAt(sent).isKnownWall(x - left, y - bottom) ? "wall" : "blind_batch";
}
