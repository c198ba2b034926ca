import { existsSync } from "node:fs";
import { InputError } from "../../common/errors.js";
import { isObject } from "../../common/json.js";
import { readJsonLines } from "../../common/json-lines.js";
import { didYouMean, listed, quote } from "../../common/text.js";
import type { Reason } from "../../log/endings.js";
import { type Spending, TOKEN_FIELDS } from "../../log/records.js";

const MOST_MODELS = 20;
const MOST_DOLLARS = 1_000_000;
const FAILURES: Reason[] = ["context_overflow", "output_limit", "turn_limit", "no_action", "malformed_call"];

/** What a program has told of itself in the file `FORAGE_REPORT`. */
interface UsageFile {
  usage: Spending;
  /** The models that answered it. */
  models: Set<string>;
  failure?: Reason;
  /** What was wrong with the first line that could not be used. The other lines count. */
  problem?: string;
}

export function readUsageFile(path: string): UsageFile {
  const told: UsageFile = { usage: {}, models: new Set() };
  const onBadLine = ({ message }: Error, line: number): void => {
    told.problem ??= `FORAGE_REPORT, line ${line}: ${message}`;
  };
  try {
    const torn = existsSync(path) && readJsonLines(path, (line) => addLine(told, line), { onBadLine });
    if (torn) onBadLine(new Error("this is not valid JSON: it is cut short."), torn);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    told.problem ??= error.message;
  }
  return told;
}

function addLine(told: UsageFile, line: unknown): void {
  if (!isObject(line)) throw new InputError('this should be an object, such as {"input_tokens":120}.');
  const usage = { ...told.usage };
  for (const [key, value] of Object.entries(line)) {
    const count = TOKEN_FIELDS.find((name) => name === key);
    if (value === null) continue;
    if (key === "failure") {
      if (!FAILURES.includes(value as Reason)) {
        throw new InputError(`"failure" cannot be ${quote(value)}. Use ${listed(FAILURES, "or")}.`);
      }
    } else if (key === "model") {
      if (typeof value !== "string" || value.trim() === "")
        throw new InputError(`"model" cannot be ${quote(value)}. Use the name of the model that answered.`);
    } else if (key === "cost_usd") {
      if (typeof value !== "number" || value < 0 || value > MOST_DOLLARS)
        throw new InputError(`"${key}" cannot be ${quote(value)}. Use a number from 0 to ${MOST_DOLLARS}.`);
      usage.cost_usd = (usage.cost_usd ?? 0) + value;
    } else if (!count) {
      const keys = [...TOKEN_FIELDS, "cost_usd", "model", "failure"];
      throw new InputError(`${quote(key)} is unknown.${didYouMean(key, keys)} Use ${listed(keys, "or")}.`);
    } else if (typeof value === "number" && value >= 0 && Number.isSafeInteger((usage[count] ?? 0) + value)) {
      usage[count] = (usage[count] ?? 0) + value;
    } else throw new InputError(`"${key}" cannot be ${quote(value)}. Use a whole number of 0 or more.`);
  }
  told.usage = usage;
  if (typeof line.model === "string" && told.models.size < MOST_MODELS) told.models.add(line.model);
  told.failure ??= (line.failure as Reason | null) ?? undefined;
}
