import { join } from "node:path";
import envPaths from "env-paths";
import { InputError } from "../common/errors.js";
import { quote } from "../common/text.js";

const SESSION_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u;
const MAX_NAME_BYTES = 160;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** The record of a run, which lies beside its folder of logs. */
export const MANIFEST_NAME = "run.json";

export function defaultLogDir(): string {
  return join(envPaths("forage", { suffix: "" }).data, "logs");
}

/** A session's name becomes a file's, so it may hold nothing that could lead out of the log folder. */
export function isSessionName(name: string): boolean {
  return (
    Buffer.byteLength(name) <= MAX_NAME_BYTES &&
    SESSION_NAME.test(name) &&
    !name.includes("..") &&
    !name.endsWith(".") &&
    !WINDOWS_DEVICE.test(name)
  );
}

export function checkSessionName(name: string): string {
  if (isSessionName(name)) return name;
  throw new InputError(
    `${quote(name)} cannot be a session's name. Use up to ${MAX_NAME_BYTES} letters and digits, with - _ or . between them.`,
  );
}

export function logPath(logDir: string, session: string): string {
  return join(logDir, `${checkSessionName(session)}.jsonl`);
}

export function transcriptPathOf(logDir: string, session: string): string {
  return join(logDir, `${session}.transcript.ndjson`);
}
