import { InputError } from "../common/errors.js";
import type { HeaderRecord } from "../log/records.js";
import { freshMap } from "../suite/fresh.js";
import { FRESH, loadSuite } from "../suite/read-suite.js";
import { selectMaps } from "../suite/select.js";
import type { ForageMap } from "../worlds/map.js";
import type { Setup } from "./setup.js";

/** The map that a session hands out as its nth, from 0. */
export type MapSource = (index: number) => ForageMap;

/** A session's maps. One that was begun under other flags than the server's reads its own suite again. */
export function mapSourceFor({ condition, suite, seed }: HeaderRecord, setup: Setup | undefined): MapSource {
  const sameMaps =
    setup?.condition.suite === condition.suite &&
    setup.suite.limit === suite.limit &&
    String(setup.suite.ids) === String(suite.ids);
  if (sameMaps && setup.maps) return (index) => setup.maps![index]!;
  if (condition.suite === FRESH) return (index) => freshMap(seed, index);

  // The cause would name the suite's path and maps, which are not for an agent to learn.
  const unavailable = new InputError(
    "This session's suite has been changed or moved. Ask the user to restore it, or to start a new session.",
  );
  try {
    const reread = loadSuite(suite.source);
    if (reread.hash !== condition.suite) throw unavailable;
    const maps = selectMaps(reread, suite);
    return (index) => maps[index]!;
  } catch (error) {
    throw error instanceof InputError ? unavailable : error;
  }
}
