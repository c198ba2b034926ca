import * as v from "valibot";
import { atLine, InputError } from "../common/errors.js";
import { choose } from "../common/flag-values.js";
import { isObject, type JsonObject } from "../common/json.js";
import { bytesIn } from "../common/paths.js";
import { readRecords } from "../common/records.js";
import { checkShape } from "../common/shape.js";
import { didYouMean, listed, nearest, printable, quote } from "../common/text.js";
import type { Score } from "../metric/score.js";
import { parseActions } from "../suite/actions.js";
import { budgetField, idField, nameField, wholeNumberField } from "../suite/fields.js";
import { mapHash } from "../suite/identity.js";
import type { Suite } from "../suite/read-suite.js";
import type { WorldName } from "../worlds/game.js";
import { budgetFor } from "../worlds/game.js";
import { WORLD_NAMES, WORLDS } from "../worlds/registry.js";
import { loggedFactsIn } from "./logged-facts.js";
import { SharedWork } from "./parallel/shared-work.js";
import { type Walk, walkerOn } from "./parallel/walks.js";
import type { Evaluation, Row, ScoredEpisode } from "./row.js";
import { warnOfCopies, warnOfNoValidAction } from "./warnings.js";

export const TRAJECTORY_FORMAT = "forage-trajectory/1";
const MAX_ERRORS_A_FILE = 20;
/** A thread takes about as long to start and warm up as this much does to score. */
const BYTES_WORTH_A_THREAD = 1.5e6;
/** Each thread is sent the whole suite. */
const MOST_MAPS_SHARED = 20_000;
const WALKS_A_PIECE = 100;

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
  const check = checkerFor(suite, options);
  const { play, score } = walkerOn(suite.maps);
  const isShared = suite.maps.length <= MOST_MAPS_SHARED && bytesIn(paths) >= BYTES_WORTH_A_THREAD;
  const work = new SharedWork({
    input: isShared ? { reads: "trajectories", maps: suite.maps } : undefined,
    pieceSize: WALKS_A_PIECE,
    here: score,
    received: (sent: Score) => sent,
  });
  const checked: (Checked & { file: string })[] = [];
  const errors: string[] = [];
  for (const path of paths) {
    let [records, failures] = [0, 0];
    try {
      for (const { value, line } of readRecords(path)) {
        records += 1;
        try {
          const { walk, rowOf } = check(value);
          checked.push({ walk, rowOf, file: path });
          work.add(walk);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          errors.push((atLine(error, path, line) as InputError).message);
          if (++failures === MAX_ERRORS_A_FILE)
            throw new InputError(`${path}: too many bad records; the rest was not read.`);
        }
      }
      if (records === 0) throw new InputError(`${path} holds no trajectories. Write one a line.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(error.message);
    }
  }
  const planned = { each: suite.maps.length };
  const episodes = work.results().map((result, index): ScoredEpisode => {
    const { walk, rowOf, file } = checked[index]!;
    return { row: rowOf(result), map: suite.maps[walk.map]!, play: () => play(walk), planned, file };
  });
  return { episodes, errors, warnings: [...warnOfCopies(episodes), ...warnOfNoValidAction(episodes)] };
}

/** A record that can be scored. */
interface Checked {
  walk: Walk;
  rowOf(score: Score): Row;
}

function checkerFor(suite: Suite, options: TrajectoryOptions): (record: unknown) => Checked {
  const places = new Map(suite.maps.map((map, place) => [map.id, place]));
  const hashes: string[] = [];
  const conditions = new Map<string, JsonObject>(
    WORLD_NAMES.map((world) => [world, { suite: suite.hash, world, budget_factor: options.budgetFactor }]),
  );

  return (record) => {
    if (isObject(record)) refuseMistakenKeys(record);
    const given = checkShape(trajectorySchema, record, "the trajectory");
    const place = places.get(given.map_id);
    if (place === undefined) {
      throw new InputError(
        `the suite ${printable(suite.name)} has no map ${quote(given.map_id)}.${didYouMean(given.map_id, places.keys())} ` +
          "Pass the suite that was played as --maps.",
      );
    }
    const map = suite.maps[place]!;
    hashes[place] ??= mapHash(map);
    const world = WORLDS[given.world == null ? options.world : choose('"world"', given.world, WORLD_NAMES)];
    const budget =
      (options.budgetFactor === null ? given.budget : null) ?? budgetFor(map, world, options.budgetFactor);
    // Refused now, while its line is known.
    parseActions(world, given.actions);
    const condition = conditions.get(world.name)!;
    // Other tools may have a key of this name.
    const logged = given.format ? (record as JsonObject).logged : undefined;
    const facts =
      logged == null
        ? undefined
        : loggedFactsIn(logged, { map_id: map.id, map_hash: hashes[place], condition });
    return {
      walk: { map: place, world: world.name, budget, actions: given.actions, gaveUp: given.gave_up ?? false },
      // An object that begins with a spread is many times slower to add to.
      rowOf: (score) => ({
        id: given.id,
        map_id: map.id,
        map_hash: hashes[place]!,
        profile: map.profile ?? null,
        replicate: given.replicate ?? 0,
        agent: given.agent ?? "unknown",
        suite: suite.name,
        condition,
        ...score,
        ...facts,
      }),
    };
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
