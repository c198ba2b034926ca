// Files that grow by a line of JSON at a time. A crash can leave one with a torn tail: half a line, or
// NUL bytes where the disk had made room for it. Nothing was done on the strength of such a tail.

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
import { atLine, causeOf, InputError, JobError } from "./errors.js";
import { closesItsBrackets, type JsonObject, objectIn, parseJson } from "./json.js";
import { isPlainUtf8, readLines } from "./lines.js";

export const OWNER_ONLY = 0o600;
const NEWLINE = 0x0a;
/** Enough for a record with no free text in it. */
const TAIL_BYTES = 200;

interface ReadOptions {
  /** How the first line starts. A torn tail is cut off, so a stranger's file must not pass for one. */
  opening?: string;
  /** Hears of a line that is no JSON, or that `take` refused. Reading goes on unless it throws. */
  onBadLine?(error: InputError, line: number): void;
}

/** Gives `take` each whole record, and returns the line of the torn tail if there is one. */
export function readJsonLines(
  path: string,
  take: (value: unknown, line: number, length: number) => void,
  { opening = "{", onBadLine }: ReadOptions = {},
): number | undefined {
  const refuse = (error: unknown, line: number): void => {
    if (!(onBadLine && error instanceof InputError)) throw atLine(error, path, line);
    onBadLine(error, line);
  };
  let torn: { error: unknown; line: number } | undefined;
  let isFirst = true;
  for (const { text, number, ended } of readLines(path, { lossy: true })) {
    if (torn) refuse(torn.error, torn.line);
    torn = undefined;
    let value: unknown;
    try {
      value = parseJson(ended ? text : withoutNuls(text));
      take(value, number, text.length);
    } catch (error) {
      const start = withoutNuls(text);
      const expected = isFirst ? opening : ended ? "{" : "";
      const startsRight = start.startsWith(expected) || expected.startsWith(start);
      if (value === undefined && startsRight && !closesItsBrackets(start)) torn = { error, line: number };
      else refuse(error, number);
    }
    isFirst = false;
  }
  return torn?.line;
}

function withoutNuls(text: string): string {
  const first = text.indexOf("\0");
  return first < 0 || /[^\0]/.test(text.slice(first)) ? text : text.slice(0, first);
}

/** The ended lines from a byte on, of a file that another process may be writing. Below 0 counts from the end. */
export function endedLines(path: string, from = 0): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const start = from < 0 ? Math.max(0, size + from) : from;
    const bytes = bytesAt(descriptor, start, Math.max(0, size - start));
    return bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
  } finally {
    closeSync(descriptor);
  }
}

/** The last record, if it is short and the file is plain. Nothing before it is read. */
export function lastRecord(path: string): JsonObject | undefined {
  return objectIn(endedLines(path, -TAIL_BYTES).toString().split("\n").slice(1).at(-2) ?? "");
}

/** Adds lines to a file that nobody else writes. The first write cuts off the tail from line `tornFrom`. */
export class Appender {
  private descriptor: number | undefined;
  /** How long the file should be. Unknown until it is first opened. */
  private size: number | undefined;

  constructor(
    readonly path: string,
    private readonly tornFrom?: number,
    /** What an error calls the file. */
    private readonly name = path,
  ) {}

  /** Hands ended lines to the operating system, all or none. After a failure, drop this appender. */
  write(text: string): void {
    try {
      this.descriptor ??= openSync(this.path, "a+", OWNER_ONLY);
      this.size ??= this.cutTail(this.descriptor);
      this.size += this.writeAt(this.descriptor, this.size, text);
    } catch (error) {
      throw new JobError(`${this.name} cannot be written: ${causeOf(error)}.`);
    }
  }

  /** The same, with the file left closed. */
  writeAndClose(text: string): void {
    try {
      this.write(text);
    } finally {
      this.close();
    }
  }

  /** Closes the file until the next write. */
  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private writeAt(descriptor: number, end: number, text: string): number {
    const { size, nlink } = fstatSync(descriptor);
    // A write to a deleted file would succeed and be lost, and a lock cannot see other machines.
    if (nlink === 0 || size !== end) throw new Error("something else has changed or removed it");
    const length = Buffer.byteLength(text);
    try {
      let written = writeSync(descriptor, text);
      while (written < length) written += writeSync(descriptor, Buffer.from(text), written);
      return length;
    } catch (error) {
      if (size === 0) rmSync(this.path, { force: true });
      else truncateSync(this.path, size);
      throw error;
    }
  }

  /** Leaves the file ending in a whole line, and returns its length. */
  private cutTail(descriptor: number): number {
    const { size } = fstatSync(descriptor);
    if (size === 0) return 0;
    if (!isPlainUtf8(bytesAt(descriptor, 0, 3))) {
      throw new Error("it was saved as gzip or UTF-16, and must be plain UTF-8 to go on");
    }
    if (this.tornFrom === undefined && bytesAt(descriptor, size - 1, 1)[0] === NEWLINE) return size;
    const bytes = readFileSync(this.path);
    let end = this.tornFrom === undefined ? bytes.findLastIndex((byte) => byte !== 0) + 1 : 0;
    for (let line = 1; line < (this.tornFrom ?? 0); line++) end = bytes.indexOf(NEWLINE, end) + 1;
    truncateSync(this.path, end);
    return end > 0 && bytes[end - 1] !== NEWLINE ? end + writeSync(descriptor, "\n") : end;
  }
}

function bytesAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
}
