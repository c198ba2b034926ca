import { rmSync } from "node:fs";
import { isShallow, type JsonObject, objectIn } from "../../common/json.js";
import { Appender } from "../../common/json-lines.js";
import { type Hide, hideKeyShapes, hiderOf, mapStrings } from "../../common/secrets.js";
import { type Output, PROGRAM_FORMAT } from "../../transcript/program-format.js";
import type { Stream } from "./scratch-folder.js";

const MAX_BYTES = 256 * 1024 * 1024;
/** A PNG in base64. Pictures are drawn again from the log. */
const PICTURE = /iVBORw0KGgo[\w+/=]{100,}/g;

/** What a program was told and what it printed, written as it happens, with no key in it. */
export class ProgramTranscript {
  private readonly hideKnown: Hide;
  private readonly file: Appender;
  private bytes = 0;

  constructor(path: string, header: JsonObject, secrets: readonly string[]) {
    // A program always starts anew, so a transcript that is there has outlived its log.
    rmSync(path, { force: true });
    this.file = new Appender(path);
    this.hideKnown = hiderOf(secrets);
    this.append({ type: "header", format: PROGRAM_FORMAT, ...header });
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
