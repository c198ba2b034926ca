import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { fromJsonLines } from "./files.js";

/** The folder of the authors' maps and of scored trajectories. Tests that need it are skipped without it. */
export const REFERENCE = process.env.FORAGE_REFERENCE;

export function readReference(name) {
  const bytes = readFileSync(join(REFERENCE, name));
  return fromJsonLines((name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString());
}
