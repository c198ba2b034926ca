import { basename } from "node:path";
import { InputError } from "../common/errors.js";
import { readText } from "../common/lines.js";

const LONGEST_PROMPT = 250_000;

/** A file that has been read. Its text is the condition, and its name is what tables call that. */
export interface NamedText {
  name: string;
  text: string;
  /** Where it lies, if a run keeps no copy of it. */
  path?: string;
}

/** The text is the same however the file was saved, since the condition counts it by its content. */
export function readPromptFile(path: string, flag = "--prompt-file"): NamedText {
  const refuse = (why: string): InputError => new InputError(`${flag} ${path} ${why}`);
  const text = readText(path)
    .split("\n")
    .map((line) => (line.trim() === "" ? "" : line.replace(/^\uFEFF|\r$/g, "").replaceAll("\r", "\n")))
    .join("\n")
    .trim();
  if (text.length > LONGEST_PROMPT)
    throw refuse("is longer than the limit of 250,000 characters. Shorten it.");
  if (text === "") throw refuse("is empty. Write the prompt in it, or leave the flag out.");
  if (text.includes("\0")) throw refuse("is not UTF-8 text. Save it as UTF-8.");
  return { name: basename(path), text };
}
