import * as v from "valibot";
import { InputError } from "../common/errors.js";
import { isObject, type JsonObject } from "../common/json.js";
import { checkShape } from "../common/shape.js";
import { quote } from "../common/text.js";
import {
  FLOOR,
  type ForageMap,
  MAP_FORMAT,
  MAX_MAP_SIDE,
  type Point,
  type Task,
  WALL,
} from "../worlds/map.js";
import {
  budgetField,
  canaryField,
  idField,
  nameField,
  needsField,
  pointField,
  wholeNumberField,
} from "./fields.js";

const side = wholeNumberField(1, MAX_MAP_SIDE);

const recordSchema = v.object({
  schema_version: v.literal(1, "1, the only version that this forage reads"),
  map_id: idField,
  version: nameField,
  split: v.nullish(nameField),
  generation: v.object({ exploration_profile: nameField, dag_profile: nameField }),
  episode: v.object({
    // The walls are most of a record, and are checked as they are drawn.
    grid: v.object({
      width: side,
      height: side,
      blocked: v.custom<unknown[]>(Array.isArray, "a list of [x, y] pairs"),
      start: pointField,
    }),
    task_graph: v.object({
      goal_id: nameField,
      nodes: v.record(v.string(), v.object({ visible_name: nameField, prerequisites: needsField })),
    }),
    discovery_map: v.record(v.string(), v.array(v.string())),
    hidden_budget: budgetField,
  }),
  episode_sha256: nameField,
  canary: v.optional(canaryField),
});

type Episode = v.InferOutput<typeof recordSchema>["episode"];

export function isBenchmarkRecord(record: unknown): record is JsonObject {
  return isObject(record) && !("rows" in record) && ("episode" in record || "schema_version" in record);
}

/** Converts a map record of (EXPLO)²-Bench. Tasks go by the names that agents see. */
export function fromBenchmarkRecord(record: JsonObject): ForageMap {
  const { map_id, version, split, generation, episode, episode_sha256, canary } = checkShape(
    recordSchema,
    record,
    "the benchmark record",
  );
  return {
    format: MAP_FORMAT,
    id: map_id,
    rows: drawRows(episode.grid),
    start: episode.grid.start,
    goal: nameOf(episode, episode.task_graph.goal_id, "the goal is"),
    tasks: placeTasks(episode),
    budget: episode.hidden_budget,
    profile: {
      exploration: generation.exploration_profile.toLowerCase(),
      exploitation: "medium",
      tasks: generation.dag_profile.toLowerCase(),
    },
    ...(canary !== undefined && { canary }),
    benchmark: { version, split: split ?? null, episode_sha256 },
  };
}

function drawRows({ width, height, blocked }: Episode["grid"]): string[] {
  const cells = Buffer.alloc(width * height, FLOOR);
  const isWithin = (value: unknown, limit: number): boolean =>
    Number.isInteger(value) && (value as number) >= 0 && (value as number) < limit;
  blocked.forEach((wall, index) => {
    if (!Array.isArray(wall) || !isWithin(wall[0], width) || !isWithin(wall[1], height)) {
      throw new InputError(
        `"blocked[${index}]" must be an [x, y] pair inside the ${width} × ${height} grid.`,
      );
    }
    cells[(height - 1 - wall[1]) * width + wall[0]] = WALL.charCodeAt(0);
  });
  return Array.from({ length: height }, (_, row) => cells.toString("latin1", row * width, (row + 1) * width));
}

function nameOf({ task_graph: { nodes } }: Episode, id: string, context: string): string {
  if (Object.hasOwn(nodes, id)) return nodes[id]!.visible_name;
  throw new InputError(`${context} ${quote(id)}, an unknown task. Add it to "nodes".`);
}

function placeTasks(episode: Episode): Record<string, Task> {
  const { nodes } = episode.task_graph;
  const tasks = new Map<string, Task>();
  for (const [cell, ids] of Object.entries(episode.discovery_map)) {
    const match = /^\s*(\d+)\s*,\s*(\d+)\s*$/.exec(cell);
    if (!match) throw new InputError(`the key ${quote(cell)} in "discovery_map" must be a cell, as "x,y".`);
    const at: Point = [Number(match[1]), Number(match[2])];
    for (const id of ids) {
      const name = nameOf(episode, id, '"discovery_map" places');
      if (tasks.has(name))
        throw new InputError(`two tasks or cells share the name ${quote(name)}. Keep one.`);
      const needs = nodes[id]!.prerequisites.map((group) =>
        group.map((parent) => nameOf(episode, parent, `a prerequisite of ${quote(id)} is`)),
      );
      tasks.set(name, { at, needs });
    }
  }
  const placed = new Set(Object.values(episode.discovery_map).flat());
  const lost = Object.keys(nodes).find((id) => !placed.has(id));
  if (lost !== undefined) {
    throw new InputError(
      `the task ${quote(lost)} is unreachable: it has no cell. Add it to "discovery_map".`,
    );
  }
  return Object.fromEntries(tasks);
}
