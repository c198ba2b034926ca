import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { atLine, InputError } from "../common/errors.js";
import { packagePath } from "../common/package.js";
import { readRecords } from "../common/records.js";
import { didYouMean, listed, printable, quote } from "../common/text.js";
import type { ForageMap } from "../worlds/map.js";
import { suiteHash } from "./identity.js";
import { parseMap } from "./parse-map.js";

export const SHIPPED_SUITES: readonly string[] = ["quick", "standard", "hard", "cooking", "crafting"];
/** The suite with no file: its maps are drawn as they are asked for. */
export const FRESH = "fresh";

export interface Suite {
  /** What tables call it. */
  name: string;
  /** A shipped suite's name or an absolute path: enough to read it again from anywhere. */
  source: string;
  hash: string;
  maps: ForageMap[];
}

export function isFresh(nameOrPath: string): boolean {
  return nameOrPath.trim().toLowerCase() === FRESH;
}

export function isSuiteName(text: string): boolean {
  return isFresh(text) || SHIPPED_SUITES.includes(text.trim().toLowerCase());
}

/** Reads and checks a shipped suite or a file. A shipped name wins: `./quick` names a file. */
export function loadSuite(nameOrPath: string): Suite {
  const word = nameOrPath.trim().toLowerCase();
  if (SHIPPED_SUITES.includes(word)) return suiteOf(word, word, packagePath("episodes", `${word}.jsonl`));
  if (word === FRESH) {
    throw new InputError(
      `"fresh" has no end, so it cannot be read whole. Write maps with "forage generate".`,
    );
  }
  if (!existsSync(nameOrPath)) {
    const names = [...SHIPPED_SUITES, FRESH];
    throw new InputError(
      `There is no suite or file "${printable(nameOrPath)}".${didYouMean(word, names)} ` +
        `Use ${listed([...names, "a file's path"], "or")}.`,
    );
  }
  return suiteOf(basename(nameOrPath).replace(/(\.jsonl?)?(\.gz)?$/i, ""), resolve(nameOrPath), nameOrPath);
}

function suiteOf(name: string, source: string, path: string): Suite {
  const maps: ForageMap[] = [];
  const lineOfId = new Map<string, number>();
  for (const { value, line } of readRecords(path)) {
    try {
      const map = parseMap(value);
      const first = lineOfId.get(map.id);
      if (first !== undefined) {
        throw new InputError(`duplicate id ${quote(map.id)}, first used on line ${first}. Rename one.`);
      }
      lineOfId.set(map.id, line);
      maps.push(map);
    } catch (error) {
      throw atLine(error, path, line);
    }
  }
  if (maps.length === 0) throw new InputError(`${path} holds no maps. Write one map a line.`);
  return { name, source, hash: suiteHash(maps), maps };
}
