// What moves alone cannot tell of an episode, on its way from a log through an exported trajectory.
import * as v from "valibot";
import { InputError } from "../common/errors.js";
import { isObject, isShallow, type JsonObject } from "../common/json.js";
import { checkShape } from "../common/shape.js";
import { quote } from "../common/text.js";
import { wholeNumberField } from "../suite/fields.js";
import { failureFields, type Row } from "./row.js";

const text = v.string("text");
const texts = v.array(text, "a list of texts");
const amount = v.custom<number>((value) => typeof value === "number" && value >= 0, "a number from 0");

// Without these, conditions would be pooled and a tainted win would count.
const loggedSchema = v.partial(
  v.object({
    map_hash: text,
    suite: text,
    condition: v.custom<JsonObject>((value) => isObject(value) && isShallow(value), "an object"),
    file_names: v.record(text, text, "an object"),
    models: texts,
    agent_version: text,
    generator_version: wholeNumberField(1),
    marks: texts,
    failure: text,
    fault: text,
    attempt: wholeNumberField(2),
    seen_before: v.literal(true, "true"),
    input_tokens: amount,
    cached_tokens: amount,
    output_tokens: amount,
    cache_write_tokens: amount,
    wall_seconds: amount,
    cost_usd: v.nullable(amount),
    cost_source: v.nullable(text),
  }),
);

/** The `logged` key of an exported trajectory. */
export function loggedFactsOf(row: Row): JsonObject {
  const keys = Object.keys(loggedSchema.entries) as (keyof Row)[];
  return Object.fromEntries(keys.filter((key) => key in row).map((key) => [key, row[key]]));
}

/** What the log that a trajectory was exported from knew, to lay over its row. */
export function loggedFactsIn(
  logged: unknown,
  row: Pick<Row, "map_id" | "map_hash" | "condition">,
): Partial<Row> {
  const { failure, condition, ...facts } = checkShape(loggedSchema, logged, '"logged"');
  if (facts.map_hash !== undefined && facts.map_hash !== row.map_hash) {
    throw new InputError(
      `these moves were played on another map than the suite's ${quote(row.map_id)}. ` +
        "Pass the suite that was played as --maps, or export again with --maps-out.",
    );
  }
  const factor = row.condition.budget_factor;
  return {
    ...facts,
    ...(condition && { condition: factor === null ? condition : { ...condition, budget_factor: factor } }),
    ...(failure !== undefined && failureFields(failure)),
  };
}
