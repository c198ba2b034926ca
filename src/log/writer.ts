import {
  closeSync,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  truncateSync,
  writeSync,
} from "node:fs";
import { causeOf, JobError } from "../common/errors.js";
import { MAX_LINE_BYTES } from "../common/lines.js";
import type { ReadLog } from "./reader.js";
import type { LogRecord } from "./records.js";

const OWNER_ONLY = 0o600;
const NEWLINE = 0x0a;

/** Appends to a log whose lock the caller holds. */
export class LogWriter {
  private descriptor: number | undefined;
  /** How long the file should be. Unknown until it is first opened. */
  private size: number | undefined;
  private seq: number;
  private readonly tornFrom: number | undefined;

  constructor(
    readonly path: string,
    { records, tornFrom }: Pick<ReadLog, "records" | "tornFrom">,
  ) {
    this.seq = records;
    this.tornFrom = tornFrom;
  }

  get isEmpty(): boolean {
    return this.seq === 0;
  }

  /** Hands the records to the operating system, all or none. After a failure, drop this writer. */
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
    try {
      this.write(text);
    } catch (error) {
      throw new JobError(`The log cannot be written: ${causeOf(error)}.`);
    }
    this.seq = seq;
  }

  /** Closes the file until the next write, so that idle sessions hold none open. */
  rest(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private write(text: string): void {
    this.descriptor ??= openSync(this.path, "a+", OWNER_ONLY);
    const { descriptor } = this;
    this.size ??= this.fix(descriptor);
    const { size, nlink } = fstatSync(descriptor);
    // A write to a deleted file would succeed and be lost, and a lock cannot see other machines.
    if (nlink === 0 || size !== this.size) throw new Error("something else has changed or removed it");
    const length = Buffer.byteLength(text);
    try {
      let written = writeSync(descriptor, text);
      while (written < length) written += writeSync(descriptor, Buffer.from(text), written);
    } catch (error) {
      if (size === 0) rmSync(this.path, { force: true });
      else truncateSync(this.path, size);
      throw error;
    }
    this.size += length;
  }

  /** Leaves the file ending in a whole line, and returns its length. */
  private fix(descriptor: number): number {
    const byteAt = (position: number): number => {
      const byte = Buffer.alloc(1);
      readSync(descriptor, byte, 0, 1, position);
      return byte[0]!;
    };
    if (
      fstatSync(descriptor).size > 1 &&
      [byteAt(0), byteAt(1)].some((byte) => [0x00, 0x1f, 0xff].includes(byte))
    ) {
      throw new Error("it was saved as gzip or UTF-16, and must be plain UTF-8 to go on");
    }
    if (this.tornFrom !== undefined)
      truncateSync(this.path, startOfLine(readFileSync(this.path), this.tornFrom));
    const { size } = fstatSync(descriptor);
    return size > 0 && byteAt(size - 1) !== NEWLINE ? size + writeSync(descriptor, "\n") : size;
  }
}

function startOfLine(bytes: Buffer, line: number): number {
  let start = 0;
  for (let passed = 1; passed < line; passed++) start = bytes.indexOf(NEWLINE, start) + 1;
  return start;
}
