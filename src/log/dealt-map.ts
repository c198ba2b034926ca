import { InputError } from "../common/errors.js";
import { mapHash } from "../suite/identity.js";
import { parseMap } from "../suite/parse-map.js";
import { Board } from "../worlds/board.js";
import { type ForageMap, renameTasks } from "../worlds/map.js";
import type { DealtMap } from "./episode.js";
import type { MapRecord } from "./records.js";

export function dealMap(map: ForageMap, aliases: MapRecord["aliases"]): DealtMap {
  const codes = new Map(aliases);
  const shown = aliases ? renameTasks(map, (name) => codes.get(name) ?? name) : map;
  if (Object.keys(shown.tasks).length < Object.keys(map.tasks).length) {
    throw new InputError("two tasks have the same alias.");
  }
  return { map: shown, hash: mapHash(map), board: new Board(shown) };
}

// A run's logs hold the same few hundred maps over and over: check each once, and share it.
const MAX_REMEMBERED_CHARACTERS = 4_000_000;
const remembered = new Map<string, DealtMap>();
let rememberedCharacters = 0;

/** The map of a record that was read from a file, checked as a suite's would be. */
export function dealLoggedMap({ map, aliases }: MapRecord): DealtMap {
  const text = JSON.stringify([map, aliases]);
  let dealt = remembered.get(text);
  if (!dealt) {
    dealt = dealMap(parseMap(map), aliases);
    rememberedCharacters += text.length;
    if (rememberedCharacters > MAX_REMEMBERED_CHARACTERS) {
      remembered.clear();
      rememberedCharacters = text.length;
    }
    remembered.set(text, dealt);
  }
  return dealt;
}
