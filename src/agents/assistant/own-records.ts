import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../common/errors.js";
import { isObject } from "../../common/json.js";
import { readJsonLines } from "../../common/json-lines.js";
import type { Event } from "./program.js";

/** The records of every JSON Lines file that an assistant has kept under a folder, as far as they can be read. */
export function recordsUnder(folder: string): Event[] {
  const records: unknown[] = [];
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  for (const name of names.filter((name) => name.endsWith(".jsonl"))) {
    try {
      readJsonLines(join(folder, name), (record) => records.push(record), { onBadLine() {} });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return records.filter(isObject);
}
