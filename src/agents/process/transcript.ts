import { appendFileSync } from "node:fs";
import { atLine, causeOf, InputError, JobError } from "../../common/errors.js";
import { isObject, isShallow, type JsonObject, parseJson } from "../../common/json.js";
import { readLines } from "../../common/lines.js";
import { HIDDEN, type Hide, hiderOf, mapStrings } from "../../common/secrets.js";
import { quote } from "../../common/text.js";
import type { Stream } from "./scratch-folder.js";
import { KEY_SHAPES } from "./secrets.js";

const FORMAT = "forage-program-transcript/1";
const MAX_BYTES = 256 * 1024 * 1024;
/** A PNG in base64. Pictures are drawn again from the log. */
const PICTURE = /iVBORw0KGgo[\w+/=]{100,}/g;

/** A line that a program printed: a JSON object on stdout is an event. */
export type Output = { type: "event"; event: JsonObject } | { type: Stream; text: string };

/** What a program was told and what it printed, written as it happens, with no key in it. */
export class Transcript {
  private readonly hideKnown: Hide;
  private bytes = 0;

  constructor(
    private readonly path: string,
    header: JsonObject,
    secrets: readonly string[],
  ) {
    this.hideKnown = hiderOf(secrets);
    this.append({ type: "header", format: FORMAT, ...header });
  }

  hide(text: string): string {
    return this.hideKnown(text).replace(PICTURE, "[picture]").replace(KEY_SHAPES, HIDDEN);
  }

  append(record: JsonObject): void {
    if (this.bytes > MAX_BYTES) return;
    // A key may also stand as a name in an object, so the whole line is looked through again.
    let line = this.hideKnown(JSON.stringify(mapStrings(record, (text) => this.hide(text))));
    this.bytes += line.length;
    if (this.bytes > MAX_BYTES) line = JSON.stringify({ type: "truncated" });
    try {
      appendFileSync(this.path, `${line}\n`, { mode: 0o600 });
    } catch (error) {
      throw new JobError(`${this.path} cannot be written: ${causeOf(error)}.`);
    }
  }
}

export function outputOf(text: string, stream: Stream): Output {
  const event = stream === "stdout" ? objectIn(text) : undefined;
  return event && isShallow(event) ? { type: "event", event } : { type: stream, text };
}

export function objectIn(text: string): JsonObject | undefined {
  try {
    const value: unknown = /^\s*\{/.test(text) && JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** What the program printed, from its transcript. */
export function readOutput(path: string): Output[] {
  const output: Output[] = [];
  let hasHeader = false;
  for (const { text, number, ended } of readLines(path)) {
    // A last line with no end may have been cut short as it was written.
    if (!ended && hasHeader && !objectIn(text)) break;
    try {
      const value = parseJson(text);
      const record = isObject(value) ? value : {};
      if (!hasHeader && record.format !== FORMAT) {
        throw new InputError(`the format is ${quote(record.format)}, and this forage reads "${FORMAT}".`);
      }
      if (record.type === "truncated") throw new InputError("the rest was over the limit of 256 MB.");
      hasHeader = true;
      if (record.type === "event" ? isObject(record.event) : isText(record)) output.push(record as Output);
    } catch (error) {
      throw atLine(error, path, number);
    }
  }
  if (!hasHeader) throw new InputError(`${path} is empty.`);
  return output;
}

function isText({ type, text }: JsonObject): boolean {
  return (type === "stdout" || type === "stderr") && typeof text === "string";
}
