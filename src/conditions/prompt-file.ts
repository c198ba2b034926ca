import { basename } from "node:path";
import { InputError } from "../common/errors.js";
import { readLines } from "../common/lines.js";

const LONGEST_PROMPT = 250_000;

/** A file that has been read. Its text is the condition, and its name is what tables call that. */
export interface NamedText {
  name: string;
  text: string;
}

/** The text is the same however the file was saved, since the condition counts it by its content. */
export function readPromptFile(path: string, flag = "--prompt-file"): NamedText {
  const refuse = (why: string): InputError => new InputError(`${flag} ${path} ${why}`);
  let text = "";
  let last = 0;
  for (const line of readLines(path)) {
    text += "\n".repeat(line.number - last) + line.text.replace(/\r$/, "").replaceAll("\r", "\n");
    last = line.number;
    if (text.length > LONGEST_PROMPT)
      throw refuse("is longer than the limit of 250,000 characters. Shorten it.");
  }
  text = text.trim();
  if (text === "") throw refuse("is empty. Write the prompt in it, or leave the flag out.");
  if (text.includes("\uFFFD") || text.includes("\0")) throw refuse("is not UTF-8 text. Save it as UTF-8.");
  return { name: basename(path), text };
}
