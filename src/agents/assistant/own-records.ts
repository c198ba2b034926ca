import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { objectIn } from "../process/transcript.js";
import type { Event } from "./program.js";

/** The records of every JSON Lines file that an assistant has kept under a folder. */
export function recordsUnder(folder: string): Event[] {
  return (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [])
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n"))
    .map((line) => objectIn(line) ?? {});
}
