import type { JsonObject } from "../../common/json.js";
import { toLetters } from "../../suite/actions.js";
import { mapHash } from "../../suite/identity.js";
import type { ForageMap } from "../../worlds/map.js";
import { TRAJECTORY_FORMAT } from "../from-trajectories.js";
import { loggedFactsOf } from "../logged-facts.js";
import type { Row, ScoredEpisode } from "../row.js";

const keyOf = (row: Row): string => `${row.map_hash} ${row.map_id}`;

/** The maps played, as a suite. Maps of different suites may share an id, and are then told apart. */
export function suiteOf(episodes: readonly ScoredEpisode[]): Map<string, ForageMap> {
  const maps = new Map<string, ForageMap>();
  const ids = new Set<string>();
  for (const { row, map } of episodes) {
    if (maps.has(keyOf(row))) continue;
    const id = ids.has(map.id) ? `${map.id.slice(0, 40)}-${row.map_hash}` : map.id;
    ids.add(id);
    maps.set(keyOf(row), { ...map, id });
  }
  return maps;
}

/** The moves of each episode. `suite` is given when they are to be scored on that, and not on the original. */
export function* trajectoriesOf(
  episodes: readonly ScoredEpisode[],
  suite?: Map<string, ForageMap>,
): Generator<JsonObject> {
  for (const { row, play } of episodes) {
    const { world, actions, status } = play();
    const map = suite?.get(keyOf(row));
    yield {
      format: TRAJECTORY_FORMAT,
      id: row.id,
      map_id: map?.id ?? row.map_id,
      agent: row.agent,
      replicate: row.replicate,
      budget: row.action_budget,
      world: world.name,
      actions: toLetters(world, actions),
      ...(status === "gave_up" && { gave_up: true }),
      logged: { ...loggedFactsOf(row), ...(map && { map_hash: mapHash(map) }) },
    };
  }
}
