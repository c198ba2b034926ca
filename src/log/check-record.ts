import * as z from "zod";
import { InputError } from "../common/errors.js";
import { isObject, isShallow, type JsonObject } from "../common/json.js";
import { checkShape } from "../common/shape.js";
import { quote } from "../common/text.js";
import { METRIC_VERSION } from "../metric/judge.js";
import { WORLD_NAMES } from "../voxel/worlds.js";
import { FEEDBACKS, MEMORIES, NAMINGS, PRESETS, STRATEGIES } from "./condition.js";
import { type HeaderRecord, LOG_FORMAT, type LogRecord, USAGE_FIELDS } from "./records.js";

const object = z.custom<JsonObject>(isObject, { error: "an object" });
const count = z.int().min(0);

const headerSchema = z.object({
  session: z.string(),
  time: z.string(),
  versions: z.object({ product: z.string(), metric: count, wording: count }),
  agent: z.string(),
  agent_settings: object.optional(),
  condition: z.object({
    suite: z.string(),
    world: z.enum(WORLD_NAMES),
    strategy: z.enum(STRATEGIES),
    memory: z.enum(MEMORIES),
    max_batch: count,
    names: z.enum(NAMINGS),
    budget_factor: z.number().positive().nullable(),
    feedback: z.enum(FEEDBACKS),
    preset: z.enum(PRESETS).nullable(),
    view: z.literal(true).optional(),
  }),
  suite: z.object({
    name: z.string(),
    source: z.string(),
    size: count.nullable(),
    limit: count.optional(),
    ids: z.array(z.string()).optional(),
  }),
  seed: z.string(),
  replicate: count,
  player: z.literal("human").optional(),
  run: z.object({ planned: count, attempt: count }).optional(),
});

const SCHEMAS = new Map<unknown, z.ZodObject>([
  [
    "map",
    z.object({ map: object, aliases: z.array(z.tuple([z.string(), z.string()])).optional(), start: object }),
  ],
  ["end", z.object({ reason: z.string(), fault: z.literal(true).optional(), detail: z.string().optional() })],
  ["usage", z.object(Object.fromEntries(USAGE_FIELDS.map((field) => [field, z.number().min(0).optional()])))],
  ["note", z.object({ note: object })],
]);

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
    throw new InputError(
      `the format is ${quote(record.format)}, and this forage reads "${LOG_FORMAT}". Upgrade forage.`,
    );
  }
  requireShallow(record);
  if (checkShape(headerSchema, record, "the header").versions.metric > METRIC_VERSION) {
    throw new InputError("the log was written for a newer metric than this forage has. Upgrade forage.");
  }
  return record as unknown as HeaderRecord;
}

/** Checks the shape of a record after the header. A call's contents are checked by playing it again. */
export function checkRecord(record: unknown, seq: number): Exclude<LogRecord, HeaderRecord> {
  if (!isObject(record) || record.seq !== seq) {
    const found = isObject(record) ? `record ${quote(record.seq)}` : quote(record);
    throw new InputError(
      `record ${seq} should stand here, not ${found}: a line is missing, doubled or moved.`,
    );
  }
  if (record.type !== "call") {
    const schema = SCHEMAS.get(record.type);
    if (!schema) throw new InputError(`${quote(record.type)} is not a type of record that can stand here.`);
    requireShallow(record);
    checkShape(schema, record, `the ${record.type} record`);
  }
  return record as unknown as Exclude<LogRecord, HeaderRecord>;
}

function requireShallow(record: JsonObject): void {
  if (!isShallow(record)) throw new InputError("the record is nested too deeply.");
}
