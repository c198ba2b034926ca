import { closeSync, openSync, readSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { causeOf, errorCode, InputError } from "./errors.js";

const MEGABYTE = 1024 * 1024;
export const MAX_LINE_BYTES = 8 * MEGABYTE;
/** Of a file that is unzipped or read whole. Lines of a plain file are streamed, and have no such limit. */
const MAX_WHOLE_BYTES = 128 * MEGABYTE;
const CHUNK_BYTES = 64 * 1024;

export interface Line {
  text: string;
  /** From 1. */
  number: number;
  /** False for a last line with no line break after it. */
  ended: boolean;
}

interface Decoding {
  /** Whether bytes that are no text become U+FFFD. Otherwise the file is refused. */
  lossy?: boolean;
}

/** A whole small file, which may be gzipped or start with a byte-order mark. */
export function readText(path: string, decoding: Decoding = {}): string {
  let text = "";
  for (const piece of textOf(path, decoding)) {
    text += piece;
    if (text.length > MAX_WHOLE_BYTES)
      throw new InputError(`${path} is over the limit of 128 MB. Shorten it.`);
  }
  return text;
}

/** The lines that are not blank, from such a file of any size. */
export function* readLines(path: string, decoding: Decoding = {}): Generator<Line> {
  let number = 1;
  let text = "";
  // Files that were joined into one each keep their mark.
  const lineOf = (ended: boolean): Line => ({ text: text.replace(/^\uFEFF/, ""), number, ended });
  for (const piece of textOf(path, decoding)) {
    for (let from = 0; ; number++) {
      const to = piece.indexOf("\n", from);
      text += piece.slice(from, to < 0 ? undefined : to);
      if (text.length > MAX_LINE_BYTES) {
        throw new InputError(
          `${path}, line ${number}: the line is longer than the limit of 8 MB. Write one record a line.`,
        );
      }
      if (to < 0) break;
      if (text[0] === "{") yield { text, number, ended: true };
      else if (text.trim() !== "") yield lineOf(true);
      text = "";
      from = to + 1;
    }
  }
  if (text.trim() !== "") yield lineOf(false);
}

/** Whether a file that starts so can have UTF-8 added to its end. */
export function isPlainUtf8(start: Buffer): boolean {
  return !isGzip(start) && (getBOMEncoding(start) ?? "utf-8") === "utf-8";
}

/** The one place where a file's bytes become text: the WHATWG "decode", a piece at a time. */
function* textOf(path: string, { lossy = false }: Decoding): Generator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  try {
    for (const chunk of unzipped(path)) {
      decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8", { fatal: !lossy });
      yield decoder.decode(chunk, { stream: true });
    }
    if (decoder) yield decoder.decode();
  } catch (error) {
    throw error instanceof TypeError ? notText(path) : error;
  }
}

// The decoder does not say where it stopped.
function notText(path: string): InputError {
  let where = path;
  for (const { text, number } of readLines(path, { lossy: true })) {
    if (!text.includes("\uFFFD")) continue;
    where += `, line ${number}`;
    break;
  }
  return new InputError(`${where}: the text is not UTF-8. Save the file as UTF-8.`);
}

function* unzipped(path: string): Generator<Buffer> {
  const tooLarge = (): InputError =>
    new InputError(`${path} holds more than 128 MB, the limit for gzip. Unzip it.`);
  const zipped: Buffer[] = [];
  let isZipped: boolean | undefined;
  for (const chunk of chunksOf(path)) {
    isZipped ??= isGzip(chunk);
    if (!isZipped) yield chunk;
    else if (zipped.push(Buffer.from(chunk)) * CHUNK_BYTES > MAX_WHOLE_BYTES) throw tooLarge();
  }
  if (!isZipped) return;
  let bytes: Buffer;
  try {
    bytes = gunzipSync(Buffer.concat(zipped), {
      maxOutputLength: MAX_WHOLE_BYTES,
      chunkSize: 4 * CHUNK_BYTES,
    });
  } catch (error) {
    if (errorCode(error) === "ERR_BUFFER_TOO_LARGE") throw tooLarge();
    throw new InputError(`${path} is a damaged gzip file (${causeOf(error)}). Copy or compress it again.`);
  }
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

/** Every read is into this, so a chunk holds only until the next. */
const scratch = Buffer.allocUnsafe(CHUNK_BYTES);

function* chunksOf(path: string): Generator<Buffer> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    for (;;) {
      const length = readSync(descriptor, scratch);
      if (length === 0) return;
      yield scratch.subarray(0, length);
    }
  } catch (error) {
    throw new InputError(`${path} cannot be read: ${causeOf(error)}. Check the path.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}
