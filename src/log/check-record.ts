import * as v from "valibot";
import { InputError, otherFormat } from "../common/errors.js";
import { isObject, isShallow, type JsonObject } from "../common/json.js";
import { checkShape } from "../common/shape.js";
import { quote } from "../common/text.js";
import { conditionEntries } from "../conditions/condition.js";
import { METRIC_VERSION } from "../metric/judge.js";
import { objectField, wholeNumberField } from "../suite/fields.js";

import { type HeaderRecord, LOG_FORMAT, type LogRecord, USAGE_FIELDS } from "./records.js";

const count = wholeNumberField(0);

const headerSchema = v.object({
  session: v.string(),
  time: v.string(),
  versions: v.object({ product: v.string(), metric: count, wording: count, generator: v.optional(count) }),
  agent: v.string(),
  agent_settings: v.optional(objectField()),
  file_names: v.optional(v.record(v.string(), v.string())),
  condition: v.object(conditionEntries()),
  suite: v.object({
    name: v.string(),
    source: v.string(),
    size: v.nullable(count),
    limit: v.optional(count),
    ids: v.optional(v.array(v.string())),
    split: v.optional(v.string()),
  }),
  seed: v.string(),
  replicate: count,
  player: v.optional(v.literal("human")),
  run: v.optional(v.object({ planned: count, attempt: count })),
});

const aliases = v.optional(v.array(v.tuple([v.string(), v.string()])));
const amount = v.optional(v.pipe(v.number(), v.minValue(0)));

const SCHEMAS = new Map<unknown, v.GenericSchema>([
  ["map", v.object({ map: objectField(), aliases, start: objectField() })],
  [
    "end",
    v.object({
      reason: v.string(),
      fault: v.optional(v.literal(true)),
      detail: v.optional(v.string()),
      suspects_setup: v.optional(v.literal(true)),
    }),
  ],
  [
    "usage",
    v.object({
      ...Object.fromEntries(USAGE_FIELDS.map((field) => [field, amount])),
      cost_usd: amount,
      cost_source: v.optional(v.string()),
    }),
  ],
  ["note", v.object({ note: objectField() })],
]);

/** A line of fewer characters cannot nest deeply enough to overflow the stack. */
const TOO_SHORT_TO_OVERFLOW = 2000;

/** Raised for a file that is sound, but holds something other than a log. */
export class NotALogError extends InputError {}

export function checkHeader(record: unknown): HeaderRecord {
  if (isObject(record) && !("seq" in record)) {
    if ("actions" in record)
      throw new NotALogError("this holds trajectories, not a log. Score them with --maps SUITE.");
    if ("rows" in record || "episode_sha256" in record) throw new NotALogError("this is a suite, not a log.");
    if ("map_id" in record) throw new NotALogError("this holds scores, not a log.");
  }
  if (!isObject(record) || record.type !== "header" || record.seq !== 0) {
    throw new InputError(
      "a log starts with its header, and this is not one. Is a line missing, or the file no log?",
    );
  }
  if (record.format !== LOG_FORMAT) {
    throw otherFormat(record.format, LOG_FORMAT, "Upgrade forage.");
  }
  requireShallow(record);
  if (checkShape(headerSchema, record, "the header").versions.metric > METRIC_VERSION) {
    throw new InputError("the log was written for a newer metric than this forage has. Upgrade forage.");
  }
  return record as unknown as HeaderRecord;
}

/** Checks the shape of a record after the header. A call's contents are checked by playing it again. */
export function checkRecord(record: unknown, seq: number, length: number): Exclude<LogRecord, HeaderRecord> {
  if (!isObject(record) || record.seq !== seq) {
    const found = isObject(record) ? `record ${quote(record.seq)}` : quote(record);
    throw new InputError(
      `record ${seq} should stand here, not ${found}: a line is missing, doubled or moved.`,
    );
  }
  if (record.type !== "call") {
    const schema = SCHEMAS.get(record.type);
    if (!schema) throw new InputError(`${quote(record.type)} is not a type of record that can stand here.`);
    if (length > TOO_SHORT_TO_OVERFLOW) requireShallow(record);
    checkShape(schema, record, `the ${record.type} record`);
  }
  return record as unknown as Exclude<LogRecord, HeaderRecord>;
}

function requireShallow(record: JsonObject): void {
  if (!isShallow(record)) throw new InputError("the record is nested too deeply.");
}
