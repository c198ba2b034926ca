import * as v from "valibot";
import { atLine, InputError } from "../common/errors.js";
import { choose } from "../common/flag-values.js";
import { isObject, type JsonObject } from "../common/json.js";
import { readRecords } from "../common/records.js";
import { checkShape } from "../common/shape.js";
import { didYouMean, listed, nearest, printable, quote } from "../common/text.js";
import { playActions } from "../metric/playthrough.js";
import { parseActions } from "../suite/actions.js";
import { budgetField, idField, nameField, wholeNumberField } from "../suite/fields.js";
import { mapHash } from "../suite/identity.js";
import type { Suite } from "../suite/read-suite.js";
import { Board } from "../worlds/board.js";
import type { WorldName } from "../worlds/game.js";
import { budgetFor } from "../worlds/game.js";
import type { ForageMap } from "../worlds/map.js";
import { WORLD_NAMES, WORLDS } from "../worlds/registry.js";
import type { Evaluation, ScoredEpisode } from "./row.js";
import { withLoggedFacts } from "./row.js";
import { warnOfCopies, warnOfNoValidAction } from "./warnings.js";

export const TRAJECTORY_FORMAT = "forage-trajectory/1";
const MAX_ERRORS_A_FILE = 20;

const trajectorySchema = v.object({
  format: v.nullish(
    v.literal(TRAJECTORY_FORMAT, `"${TRAJECTORY_FORMAT}", the newest that this forage reads`),
  ),
  id: idField,
  map_id: idField,
  actions: v.unknown(),
  agent: v.nullish(nameField),
  replicate: v.nullish(wholeNumberField(0)),
  budget: v.nullish(budgetField),
  world: v.nullish(v.string(listed(WORLD_NAMES, "or"))),
  gave_up: v.nullish(v.boolean("true or false")),
});
const KEYS = Object.keys(trajectorySchema.entries);

export interface TrajectoryOptions {
  /** For records that name none. */
  world: WorldName;
  /** In place of each record's and each map's own budget. */
  budgetFactor: number | null;
}

/** Scores trajectories recorded elsewhere. A bad record is reported, and does not stop the others. */
export function evaluateTrajectories(
  paths: readonly string[],
  suite: Suite,
  options: TrajectoryOptions,
): Evaluation {
  const score = scorerFor(suite, options);
  const evaluation: Evaluation = { episodes: [], errors: [], warnings: [] };
  for (const path of paths) {
    let [records, failures] = [0, 0];
    try {
      for (const { value, line } of readRecords(path)) {
        records += 1;
        try {
          evaluation.episodes.push({ ...score(value), file: path });
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          evaluation.errors.push((atLine(error, path, line) as InputError).message);
          if (++failures === MAX_ERRORS_A_FILE)
            throw new InputError(`${path}: too many bad records; the rest was not read.`);
        }
      }
      if (records === 0) throw new InputError(`${path} holds no trajectories. Write one a line.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      evaluation.errors.push(error.message);
    }
  }
  evaluation.warnings.push(...warnOfCopies(evaluation.episodes), ...warnOfNoValidAction(evaluation.episodes));
  return evaluation;
}

function scorerFor(suite: Suite, options: TrajectoryOptions): (record: unknown) => ScoredEpisode {
  const maps = new Map(suite.maps.map((map) => [map.id, map]));
  const prepared = new Map<ForageMap, { board: Board; hash: string }>();
  const conditions = new Map<string, JsonObject>(
    WORLD_NAMES.map((world) => [world, { suite: suite.hash, world, budget_factor: options.budgetFactor }]),
  );
  const planned = { each: suite.maps.length };

  return (record) => {
    if (isObject(record)) refuseMistakenKeys(record);
    const given = checkShape(trajectorySchema, record, "the trajectory");
    const map = maps.get(given.map_id);
    if (!map) {
      throw new InputError(
        `the suite ${printable(suite.name)} has no map ${quote(given.map_id)}.${didYouMean(given.map_id, maps.keys())} ` +
          "Pass the suite that was played as --maps.",
      );
    }
    if (!prepared.has(map)) prepared.set(map, { board: new Board(map), hash: mapHash(map) });
    const { board, hash } = prepared.get(map)!;
    const world = WORLDS[given.world == null ? options.world : choose('"world"', given.world, WORLD_NAMES)];
    const budget =
      (options.budgetFactor === null ? given.budget : null) ?? budgetFor(map, world, options.budgetFactor);
    // The text of the actions is far smaller than their play, so that is what is kept.
    const play: ScoredEpisode["play"] = () =>
      playActions({ world, board, budget }, parseActions(world, given.actions), given.gave_up ?? false);
    const row = {
      id: given.id,
      map_id: map.id,
      map_hash: hash,
      profile: map.profile ?? null,
      replicate: given.replicate ?? 0,
      agent: given.agent ?? "unknown",
      suite: suite.name,
      condition: conditions.get(world.name)!,
      ...play().score(),
    };
    // Other tools may have a key of this name.
    const logged = given.format ? (record as JsonObject).logged : undefined;
    return { row: logged == null ? row : withLoggedFacts(row, logged), map, play, planned };
  };
}

// Other tools add keys of their own, which do no harm. But ignoring "budgt" would give a wrong score.
function refuseMistakenKeys(record: JsonObject): void {
  if (record.type === "header" && "seq" in record)
    throw new InputError("this is a log. Score it without --maps.");
  for (const key in record) {
    const meant = KEYS.includes(key) ? undefined : nearest(key, KEYS);
    if (
      meant !== undefined &&
      !(meant in record) &&
      Math.abs(key.length - meant.length) < 2 &&
      meant !== "id"
    ) {
      throw new InputError(`the trajectory has an unknown key, ${quote(key)}. Did you mean "${meant}"?`);
    }
  }
}
