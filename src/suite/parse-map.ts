import * as z from "zod";
import { InputError } from "../common/errors.js";
import { isObject, type JsonObject } from "../common/json.js";
import { checkShape } from "../common/shape.js";
import { quote } from "../common/text.js";
import {
  countOpenCells,
  DEFAULT_BUDGET_FACTOR,
  type ForageMap,
  MAP_FORMAT,
  MAX_TASKS,
  type Profile,
  type Task,
} from "../world/map.js";
import { fromBenchmarkRecord, isBenchmarkRecord } from "./benchmark-record.js";
import { checkMap } from "./check-map.js";
import { budgetField, canaryField, idField, nameField, needsField, pointField } from "./fields.js";

const ROWS = { error: 'a list of strings, such as ["..#", "..."]' };
const level = z.string({ error: "a level's name" }).trim().toLowerCase().max(40).nullish();

const mapSchema = z.strictObject({
  format: z.string({ error: `"${MAP_FORMAT}"` }).optional(),
  id: idField,
  rows: z.array(z.string(ROWS), ROWS).min(1),
  start: pointField,
  goal: nameField,
  // Not z.record, which would drop a task named __proto__.
  tasks: z.custom<JsonObject>(isObject, { error: 'an object such as {"A": {"at": [0, 1]}}' }),
  budget: budgetField.nullish(),
  profile: z.unknown().optional(),
  canary: canaryField.nullish(),
  benchmark: z
    .object({ version: z.string(), split: z.string().nullable(), episode_sha256: z.string() })
    .optional(),
  notes: z.unknown().optional(),
});
const taskSchema = z.strictObject({ at: pointField, needs: needsField.nullish() });
const profileSchema = z.strictObject({ exploration: level, exploitation: level, tasks: level });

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
  const given = checkShape(mapSchema, record, "the map");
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
      if (!nameField.safeParse(name).success) {
        throw new InputError(
          `the task name ${quote(name)} must have 1 to ${nameField.maxLength} characters.`,
        );
      }
      const { at, needs } = checkShape(taskSchema, task, `the task ${quote(name)}`);
      return [name, needs ? { at, needs } : { at }];
    }),
  );
}

function parseProfile(profile: unknown): Profile {
  const levels = Object.entries(checkShape(profileSchema, profile, 'the "profile"'));
  return Object.fromEntries(levels.filter(([, name]) => name != null));
}
