import { atLine, InputError } from "../common/errors.js";
import { closesItsBrackets, parseJson } from "../common/json.js";
import { type Line, readLines } from "../common/lines.js";
import { checkHeader, checkRecord, NotALogError } from "./check-record.js";
import { History } from "./history.js";
import type { CallRecord, MapRecord } from "./records.js";

export interface ReadLog {
  /** Undefined when not even the header was written. */
  history: History | undefined;
  /** How many records are whole. */
  records: number;
  /** The line from which the last write was cut short. Its call was never answered. */
  tornFrom: number | undefined;
}

/** Reads a log, and plays it again. Throws an error that names the line unless it is whole and true. */
export function readLog(path: string, onCall?: (call: CallRecord) => void): ReadLog {
  let history: History | undefined;
  let seq = 0;
  let torn: { line: number; error: unknown } | undefined;
  // Maps are written together with the call that handed them out, and count only once it is there.
  let maps: { record: MapRecord; line: number }[] = [];
  const damaged = (error: unknown, line: number): unknown => {
    if (error instanceof NotALogError) return new NotALogError(`${path}, line ${line}: ${error.message}`);
    if (!(error instanceof InputError) || !history) return atLine(error, path, line);
    return atLine(
      new InputError(`${error.message} The log has been changed; restore it from a copy.`),
      path,
      line,
    );
  };

  for (const { text, number, ended } of readLines(path)) {
    if (torn) throw atLine(torn.error, path, torn.line);
    let value: unknown;
    let line = number;
    try {
      value = parseJson(text);
    } catch (error) {
      if (!couldBeTorn({ text, number, ended }, history !== undefined)) throw atLine(error, path, number);
      torn = { line: number, error };
      continue;
    }
    try {
      if (!history) {
        history = new History(checkHeader(value));
        seq = 1;
        continue;
      }
      const record = checkRecord(value, seq++, text.length);
      if (record.type === "map") {
        maps.push({ record, line });
        continue;
      }
      if (maps.length > 0) {
        if (record.type !== "call")
          throw new InputError("the call that handed out the map above is missing.");
        for (const map of maps) {
          line = map.line;
          history.replayMap(map.record, record.by);
        }
        [maps, line] = [[], number];
      }
      history.replay(record);
      if (record.type === "call") onCall?.(record);
    } catch (error) {
      throw damaged(error, line);
    }
  }
  return { history, records: seq - maps.length, tornFrom: maps[0]?.line ?? torn?.line };
}

// Resuming cuts a torn line off, so neither an edited record nor a stranger's file may pass for one.
function couldBeTorn({ text, ended }: Line, afterHeader: boolean): boolean {
  if (closesItsBrackets(text)) return false;
  const opening = '{"seq":0,"type":"header"';
  return afterHeader ? !ended || text[0] === "{" : opening.startsWith(text) || text.startsWith(opening);
}
