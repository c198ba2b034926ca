import * as v from "valibot";
import { InputError } from "../common/errors.js";
import { isObject, type JsonObject } from "../common/json.js";
import { checkExactShape } from "../common/shape.js";
import { quote } from "../common/text.js";
import {
  countOpenCells,
  DEFAULT_BUDGET_FACTOR,
  type ForageMap,
  MAP_FORMAT,
  MAX_TASKS,
  type Profile,
  type Task,
} from "../worlds/map.js";
import { fromBenchmarkRecord, isBenchmarkRecord } from "./benchmark-record.js";
import { checkMap } from "./check-map.js";
import {
  budgetField,
  canaryField,
  idField,
  isName,
  NAME_RULE,
  nameField,
  needsField,
  objectField,
  pointField,
} from "./fields.js";

const ROWS = 'a list of strings, such as ["..#", "..."]';
const level = v.nullish(nameField);

const mapSchema = v.object({
  format: v.optional(v.string(`"${MAP_FORMAT}"`)),
  id: idField,
  rows: v.pipe(v.array(v.string(ROWS), ROWS), v.nonEmpty(ROWS)),
  start: pointField,
  goal: nameField,
  tasks: objectField('an object such as {"A": {"at": [0, 1]}}'),
  budget: v.nullish(budgetField),
  profile: v.optional(v.unknown()),
  canary: v.nullish(canaryField),
  benchmark: v.optional(
    v.object({ version: v.string(), split: v.nullable(v.string()), episode_sha256: v.string() }),
  ),
  notes: v.optional(v.unknown()),
});
const taskSchema = v.object({ at: pointField, needs: v.nullish(needsField) });
const profileSchema = v.object({ exploration: level, exploitation: level, tasks: level });

/** Reads a map in forage's format or the benchmark's, and refuses one that could not be played. */
export function parseMap(record: unknown): ForageMap {
  if (isObject(record) && typeof record.format === "string" && record.format !== MAP_FORMAT) {
    const advice = record.format.startsWith("forage-map/")
      ? "Upgrade forage to read it."
      : "Is this a suite?";
    throw new InputError(`the format is ${quote(record.format)}, not "${MAP_FORMAT}". ${advice}`);
  }
  const map = isBenchmarkRecord(record) ? fromBenchmarkRecord(record) : fromOwnRecord(record);
  for (const task of Object.values(map.tasks)) {
    // An empty alternative is always met, so the others no longer matter.
    if (!task.needs?.length || task.needs.some((group) => group.length === 0)) delete task.needs;
  }
  checkMap(map);
  return map;
}

function fromOwnRecord(record: unknown): ForageMap {
  const given = checkExactShape(mapSchema, record, "the map");
  const { id, rows, start, goal, profile, canary, benchmark, notes } = given;
  const tasks = parseTasks(given.tasks);
  const budget = given.budget ?? DEFAULT_BUDGET_FACTOR * countOpenCells(rows);
  const map: ForageMap = { format: MAP_FORMAT, id, rows, start, goal, tasks, budget };
  if (profile != null) map.profile = parseProfile(profile);
  if (canary != null) map.canary = canary;
  if (benchmark) map.benchmark = benchmark;
  if (notes !== undefined) map.notes = notes;
  return map;
}

function parseTasks(tasks: JsonObject): Record<string, Task> {
  // One past the limit is enough for `checkMap` to refuse the map.
  const entries = Object.entries(tasks).slice(0, MAX_TASKS + 1);
  return Object.fromEntries(
    entries.map(([name, task]): [string, Task] => {
      if (!isName(name)) throw new InputError(`the task name ${quote(name)} must be ${NAME_RULE}.`);
      const { at, needs } = checkExactShape(taskSchema, task, `the task ${quote(name)}`);
      return [name, needs ? { at, needs } : { at }];
    }),
  );
}

function parseProfile(profile: unknown): Profile {
  const levels = Object.entries(checkExactShape(profileSchema, profile, 'the "profile"'));
  return Object.fromEntries(
    levels.flatMap(([demand, name]) => (name ? [[demand, name.trim().toLowerCase()]] : [])),
  );
}
