// Which turn of a transcript made which call of its log. Where that is not certain, none did.
import { InputError } from "../common/errors.js";
import type { JsonObject } from "../common/json.js";
import { checkShape } from "../common/shape.js";
import { quote } from "../common/text.js";
import { requestedWords } from "../log/history.js";
import type { CallRecord } from "../log/records.js";
import { keyOf, MODEL_FORMAT, TURN } from "./model-format.js";
import { PROGRAM_FORMAT } from "./program-format.js";
import { programTurns } from "./program-turns.js";
import { joined, type Said } from "./said.js";

/** A logged call that took steps, from `first` to `last`. */
export interface LoggedMoves extends Pick<CallRecord, "tool" | "arguments" | "key"> {
  episode: number;
  first: number;
  last: number;
}

/** Throws if the transcript is not that of this session. `records` begin with the header. */
export function matchTurns(
  records: readonly JsonObject[],
  session: string,
  calls: readonly LoggedMoves[],
): Map<LoggedMoves, Said> {
  const format = records[0]?.format;
  if (format === MODEL_FORMAT) return matchByKey(records, calls);
  if (format === PROGRAM_FORMAT) return matchByReply(records, session, calls);
  throw new InputError(
    records.length === 0 ? "it is empty" : `this forage does not know its format, ${quote(format)}`,
  );
}

/** A model's calls are logged under keys that are drawn at random for each turn. */
function matchByKey(records: readonly JsonObject[], calls: readonly LoggedMoves[]): Map<LoggedMoves, Said> {
  const byKey = new Map<string | undefined, Said>();
  for (const record of records.filter(({ type }) => type === "turn")) {
    const turn = checkShape(TURN, record, "a turn");
    // A turn that was rebuilt from the log cost nothing, and its words are forage's.
    const isRebuilt = turn.seconds === 0 && Object.keys(turn.usage).length === 0;
    const wordsOf = (kind: keyof Said): string =>
      isRebuilt ? "" : joined(turn.content.map((part) => part.type === kind && part.text));
    const said = { text: wordsOf("text"), reasoning: wordsOf("reasoning") };
    // Under the text protocol a turn has no call in it, and makes one.
    const callCount = Math.max(1, turn.content.filter(({ type }) => type === "tool-call").length);
    for (let index = 0; index < callCount; index++) byKey.set(keyOf(turn, index), said);
  }
  return new Map(calls.filter(({ key }) => byKey.has(key)).map((call) => [call, byKey.get(call.key)!]));
}

// An assistant may wrap a reply or cut it short, so these look for its start, and not for whole JSON.
const SESSION = /\{"session":"([^"]+)"/;
const FIRST_STEP = /\{"step":(\d+)/;

/** NaN for a reply that names none. */
export function firstStepIn(reply: string): number {
  return Number(FIRST_STEP.exec(reply)?.[1]);
}

/**
 * An assistant's calls have no keys, and it may refuse, drop or reorder them. But the reply that it was
 * given names the step that a call took, and the log must then hold the same moves there.
 */
function matchByReply(
  records: readonly JsonObject[],
  session: string,
  calls: readonly LoggedMoves[],
): Map<LoggedMoves, Said> {
  const byStep = new Map(calls.map((call) => [call.first, call]));
  const matched = new Map<LoggedMoves, Said>();
  for (const { text, reasoning, calls: made } of programTurns(records)) {
    for (const { tool, arguments: given, reply, step = firstStepIn(reply) } of made) {
      if (tool.endsWith("request_next_batch")) {
        const named = SESSION.exec(reply)?.[1] ?? session;
        if (named !== session) throw new InputError(`it is of the session ${quote(named)}`);
        continue;
      }
      // A refused call names no step, and a log may have lost its last lines.
      if (!(step > 0 && step <= (calls.at(-1)?.last ?? 0))) continue;
      const call = byStep.get(step);
      if (
        !call ||
        !tool.endsWith(call.tool) ||
        movesOf(call) !== movesOf({ tool: call.tool, arguments: given })
      )
        throw new InputError(`it disagrees with the log at step ${step}`);
      matched.set(call, { text, reasoning });
    }
  }
  return matched;
}

function movesOf(call: Pick<CallRecord, "tool" | "arguments">): string {
  return JSON.stringify(requestedWords(call));
}
