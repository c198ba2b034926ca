import { atLine, InputError } from "./errors.js";
import { brackets, closesItsBrackets, parseJson } from "./json.js";
import { type Line, MAX_LINE_BYTES, readLines } from "./lines.js";

export interface NumberedRecord {
  value: unknown;
  /** The line on which the record starts. */
  line: number;
}

/** The records of a JSON Lines file. Pretty-printed objects and one JSON array of them read the same. */
export function* readRecords(path: string): Generator<NumberedRecord> {
  let spread: SpreadRecords | undefined;
  let isFirst = true;
  for (const line of readLines(path)) {
    const text = line.text.trim();
    if (isFirst && (text[0] === "[" || (text[0] === "{" && !isOneRecord(text)))) {
      spread = new SpreadRecords(path, text[0] === "[" ? 1 : 0);
    }
    isFirst = false;
    if (spread) yield* spread.take(line);
    else yield parseRecord(path, text, line.number);
  }
  spread?.finish();
}

// Old Mac files end their lines with a bare CR, and so arrive as one line.
function isOneRecord(text: string): boolean {
  return closesItsBrackets(text) && !/}\s*\r\s*{/.test(text);
}

function parseRecord(path: string, text: string, line: number): NumberedRecord {
  try {
    return { value: parseJson(text), line };
  } catch (error) {
    throw atLine(error, path, line);
  }
}

/** Finds where records start and end when they do not keep to one a line. */
class SpreadRecords {
  private depth = 0;
  private text = "";
  private startLine = 0;
  private lastLine = 0;

  constructor(
    private readonly path: string,
    /** 1 inside an array, else 0. */
    private readonly outerDepth: number,
  ) {}

  take({ text, number }: Line): NumberedRecord[] {
    const found: { text: string; line: number }[] = [];
    this.lastLine = number;
    let from = 0;
    try {
      for (const { index, depth } of brackets(text, this.depth)) {
        if (this.depth <= this.outerDepth) {
          this.refuseStray(text.slice(from, index), depth);
          [from, this.startLine] = [depth > this.outerDepth ? index : index + 1, number];
        } else if (depth === this.outerDepth) {
          found.push({ text: this.text + text.slice(from, index + 1), line: this.startLine });
          [from, this.text] = [index + 1, ""];
        }
        this.depth = depth;
      }
      if (this.depth > this.outerDepth) this.text += `${text.slice(from)}\n`;
      else this.refuseStray(text.slice(from), this.depth);
      if (this.text.length > MAX_LINE_BYTES) {
        throw new InputError(
          `the record from line ${this.startLine} passes the limit of 8 MB. Is a bracket missing?`,
        );
      }
    } catch (error) {
      throw atLine(error, this.path, number);
    }
    return found.map((record) => parseRecord(this.path, record.text, record.line));
  }

  finish(): void {
    if (this.depth === 0) return;
    const line = this.depth > this.outerDepth ? this.startLine : this.lastLine;
    throw new InputError(
      `${this.path}, line ${line}: this is not valid JSON: a bracket is never closed. Fix it.`,
    );
  }

  private refuseStray(between: string, depth: number): void {
    if (depth < 0 || /[^\s,]/.test(between)) {
      throw new InputError("there is text between the records that is not a JSON object. Remove it.");
    }
  }
}
