import { JobError } from "../common/errors.js";
import { Appender } from "../common/json-lines.js";
import { MAX_LINE_BYTES } from "../common/lines.js";
import type { ReadLog } from "./reader.js";
import type { LogRecord } from "./records.js";

/** Appends to a log whose lock the caller holds. */
export class LogWriter extends Appender {
  private seq: number;

  constructor(path: string, { records, tornFrom }: Pick<ReadLog, "records" | "tornFrom">) {
    // An agent reads these errors, and is not to learn where its log lies.
    super(path, tornFrom, "The log");
    this.seq = records;
  }

  get isEmpty(): boolean {
    return this.seq === 0;
  }

  /** Numbers the records, and writes all or none. */
  append(records: readonly LogRecord[]): void {
    let text = "";
    let seq = this.seq;
    for (const record of records) {
      const line = `{"seq":${seq++},${JSON.stringify(record).slice(1)}\n`;
      if (line.length > MAX_LINE_BYTES / 4 && Buffer.byteLength(line) > MAX_LINE_BYTES) {
        throw new JobError("The log cannot take a record of more than 8 MB.");
      }
      text += line;
    }
    this.write(text);
    this.seq = seq;
  }
}
