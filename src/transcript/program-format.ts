// A program's transcript: a header, then what it was told and what it printed. `agents/process` writes it.
import * as v from "valibot";
import { InputError, otherFormat } from "../common/errors.js";
import { isObject, type JsonObject } from "../common/json.js";
import { readJsonLines } from "../common/json-lines.js";

export const PROGRAM_FORMAT = "forage-program-transcript/1";

/** A line that a program printed: a JSON object on stdout is an event. */
export type Output = { type: "event"; event: JsonObject } | { type: "stdout" | "stderr"; text: string };

/**
 * A `turn` record: one answer of the model's, where the events tell less. A call's `reply` is how the server's
 * began. One that was laid against the log as it was recorded has its first `step` instead.
 */
export const PROGRAM_TURN = v.object({
  text: v.string(),
  reasoning: v.string(),
  calls: v.array(
    v.object({
      tool: v.string(),
      arguments: v.optional(v.unknown()),
      reply: v.string(),
      step: v.optional(v.number()),
    }),
  ),
});
export type ProgramTurn = v.InferOutput<typeof PROGRAM_TURN>;

/** What the program printed, from its transcript. */
export function readOutput(path: string): Output[] {
  const output: Output[] = [];
  let hasHeader = false;
  readJsonLines(path, (value) => {
    const record = isObject(value) ? value : {};
    if (!hasHeader && record.format !== PROGRAM_FORMAT) {
      throw otherFormat(record.format, PROGRAM_FORMAT);
    }
    if (record.type === "truncated") throw new InputError("the rest was over the limit of 256 MB.");
    hasHeader = true;
    if (isOutput(record)) output.push(record);
  });
  if (!hasHeader) throw new InputError(`${path} is empty.`);
  return output;
}

export function isOutput(record: JsonObject): record is Output {
  const { type, event, text } = record;
  return type === "event"
    ? isObject(event)
    : (type === "stdout" || type === "stderr") && typeof text === "string";
}
