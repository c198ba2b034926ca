import { closeSync, openSync, readSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { causeOf, errorCode, InputError } from "./errors.js";

const MEGABYTE = 1024 * 1024;
export const MAX_LINE_BYTES = 8 * MEGABYTE;
/** Gzipped and UTF-16 files are converted in memory. Plain UTF-8 is streamed, and has no limit. */
const MAX_CONVERTED_BYTES = 128 * MEGABYTE;
const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

export interface Line {
  text: string;
  /** From 1. */
  number: number;
  /** False for a last line with no line break after it. */
  ended: boolean;
}

/** The lines that are not blank, from a file that may be gzipped, UTF-16, or start with a byte-order mark. */
export function* readLines(path: string): Generator<Line> {
  let number = 0;
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  const lineOf = (text: string, ended: boolean): Line => ({
    text: text.replace(/^\uFEFF/, ""),
    number,
    ended,
  });

  for (const chunk of utf8Chunks(path)) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (pendingBytes + (end === 0 ? chunk.length : chunk.indexOf(NEWLINE)) > MAX_LINE_BYTES) {
      throw new InputError(
        `${path}, line ${number + 1}: the line is longer than the limit of 8 MB. Write one record a line.`,
      );
    }
    if (end > 0) {
      const block = Buffer.concat([...pending, chunk.subarray(0, end)]).toString();
      [pending, pendingBytes] = [[], 0];
      for (let from = 0; from < block.length; ) {
        const to = block.indexOf("\n", from);
        const text = block.slice(from, to);
        from = to + 1;
        number += 1;
        if (text[0] === "{") yield { text, number, ended: true };
        else if (text.trim() !== "") yield lineOf(text, true);
      }
    }
    pending.push(chunk.subarray(end));
    pendingBytes += chunk.length - end;
  }
  const last = Buffer.concat(pending).toString();
  number += 1;
  if (last.trim() !== "") yield lineOf(last, false);
}

function* utf8Chunks(path: string): Generator<Buffer> {
  const chunks = fileChunks(path);
  try {
    const first = chunks.next().value;
    if (!first) return;
    if (!isGzip(first) && !utf16Order(first)) {
      yield first;
      yield* chunks;
      return;
    }
    const bytes = convert(path, first, chunks);
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
  } finally {
    chunks.return(undefined);
  }
}

function* fileChunks(path: string): Generator<Buffer, undefined> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } catch (error) {
    throw new InputError(`${path} cannot be read: ${causeOf(error)}. Check the path.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function convert(path: string, first: Buffer, rest: Iterable<Buffer>): Buffer {
  const tooLarge = (): InputError =>
    new InputError(`${path} holds more than 128 MB, the limit for gzip and UTF-16. Save it as plain UTF-8.`);
  const chunks = [first];
  for (const chunk of rest) if (chunks.push(chunk) * CHUNK_BYTES > MAX_CONVERTED_BYTES) throw tooLarge();
  let bytes: Buffer = Buffer.concat(chunks);
  try {
    if (isGzip(bytes))
      bytes = gunzipSync(bytes, { maxOutputLength: MAX_CONVERTED_BYTES, chunkSize: 4 * CHUNK_BYTES });
  } catch (error) {
    if (errorCode(error) === "ERR_BUFFER_TOO_LARGE") throw tooLarge();
    throw new InputError(`${path} is a damaged gzip file (${causeOf(error)}). Copy or compress it again.`);
  }
  const order = utf16Order(bytes);
  if (!order) return bytes;
  const units = bytes.subarray(0, bytes.length & ~1);
  return Buffer.from((order === "big" ? units.swap16() : units).toString("utf16le"));
}

function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

// JSON starts with an ASCII character, so a zero byte beside it shows UTF-16 even with no mark.
function utf16Order([a, b]: Buffer): "little" | "big" | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0)) return "little";
  if ((a === 0xfe && b === 0xff) || (a === 0 && b)) return "big";
  return undefined;
}
