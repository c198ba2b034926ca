import { InputError } from "../../common/errors.js";
import { isObject, isShallow, type JsonObject, objectIn } from "../../common/json.js";
import { Appender, readJsonLines } from "../../common/json-lines.js";
import { type Hide, hideKeyShapes, hiderOf, mapStrings } from "../../common/secrets.js";
import { quote } from "../../common/text.js";
import type { Stream } from "./scratch-folder.js";

const FORMAT = "forage-program-transcript/1";
const MAX_BYTES = 256 * 1024 * 1024;
/** A PNG in base64. Pictures are drawn again from the log. */
const PICTURE = /iVBORw0KGgo[\w+/=]{100,}/g;

/** A line that a program printed: a JSON object on stdout is an event. */
export type Output = { type: "event"; event: JsonObject } | { type: Stream; text: string };

/** What a program was told and what it printed, written as it happens, with no key in it. */
export class Transcript {
  private readonly hideKnown: Hide;
  private readonly file: Appender;
  private bytes = 0;

  constructor(path: string, header: JsonObject, secrets: readonly string[]) {
    this.file = new Appender(path);
    this.hideKnown = hiderOf(secrets);
    this.append({ type: "header", format: FORMAT, ...header });
  }

  hide(text: string): string {
    return hideKeyShapes(this.hideKnown(text).replace(PICTURE, "[picture]"));
  }

  append(record: JsonObject): void {
    if (this.bytes > MAX_BYTES) return;
    // A key may also stand as a name in an object, so the whole line is looked through again.
    let line = this.hideKnown(JSON.stringify(mapStrings(record, (text) => this.hide(text))));
    this.bytes += line.length;
    if (this.bytes > MAX_BYTES) line = JSON.stringify({ type: "truncated" });
    this.file.writeAndClose(`${line}\n`);
  }
}

export function outputOf(text: string, stream: Stream): Output {
  const event = stream === "stdout" ? objectIn(text) : undefined;
  return event && isShallow(event) ? { type: "event", event } : { type: stream, text };
}

/** What the program printed, from its transcript. */
export function readOutput(path: string): Output[] {
  const output: Output[] = [];
  let hasHeader = false;
  readJsonLines(path, (value) => {
    const record = isObject(value) ? value : {};
    if (!hasHeader && record.format !== FORMAT) {
      throw new InputError(`the format is ${quote(record.format)}, and this forage reads "${FORMAT}".`);
    }
    if (record.type === "truncated") throw new InputError("the rest was over the limit of 256 MB.");
    hasHeader = true;
    if (record.type === "event" ? isObject(record.event) : isText(record)) output.push(record as Output);
  });
  if (!hasHeader) throw new InputError(`${path} is empty.`);
  return output;
}

function isText({ type, text }: JsonObject): boolean {
  return (type === "stdout" || type === "stderr") && typeof text === "string";
}
