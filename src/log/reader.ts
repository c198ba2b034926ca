import { InputError } from "../common/errors.js";
import { parseJson } from "../common/json.js";
import { readJsonLines } from "../common/json-lines.js";
import { readLines } from "../common/lines.js";
import { checkHeader, checkRecord, NotALogError } from "./check-record.js";
import { History } from "./history.js";
import type { CallRecord, HeaderRecord, MapRecord } from "./records.js";

export interface ReadLog {
  /** Undefined when not even the header was written. */
  history: History | undefined;
  /** How many records are whole. */
  records: number;
  /** The line from which the last write was cut short. Its call was never answered. */
  tornFrom: number | undefined;
}

/** Only the first line. Undefined if that is no header: whoever reads the whole log will say why. */
export function readHeader(path: string): HeaderRecord | undefined {
  try {
    for (const { text } of readLines(path, { lossy: true })) return checkHeader(parseJson(text));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return undefined;
}

/** Reads a log, and plays it again. Throws an error that names the line unless it is whole and true. */
export function readLog(
  path: string,
  onCall?: (call: CallRecord) => void,
  begin = (header: HeaderRecord): History => new History(header),
): ReadLog {
  let history: History | undefined;
  let seq = 0;
  // Maps are written together with the call that handed them out, and count only once it is there.
  let maps: { record: MapRecord; line: number }[] = [];
  /** The line of the record that is being checked. */
  let checking: number | undefined;

  const take = (value: unknown, line: number, length: number): void => {
    const record = checkRecord(value, seq++, length);
    if (record.type === "map") return void maps.push({ record, line });
    if (maps.length > 0) {
      if (record.type !== "call") throw new InputError("the call that handed out the map above is missing.");
      for (const map of maps) {
        checking = map.line;
        history!.replayMap(map.record, record.by);
      }
      [maps, checking] = [[], line];
    }
    history!.replay(record);
    if (record.type === "call") onCall?.(record);
  };
  const torn = readJsonLines(
    path,
    (value, line, length) => {
      if (history) {
        checking = line;
        take(value, line, length);
        checking = undefined;
      } else [history, seq] = [begin(checkHeader(value)), 1];
    },
    {
      opening: '{"seq":0,"type":"header"',
      onBadLine(error, line) {
        const wayOut = checking === undefined ? "" : " The log has been changed; restore it from a copy.";
        const Refusal = error instanceof NotALogError ? NotALogError : InputError;
        throw new Refusal(`${path}, line ${checking ?? line}: ${error.message}${wayOut}`);
      },
    },
  );
  return { history, records: seq - maps.length, tornFrom: maps[0]?.line ?? torn };
}
