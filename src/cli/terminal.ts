import { once } from "node:events";
import type { Command } from "commander";
import { STDOUT } from "../common/paths.js";
import { printable } from "../common/text.js";
import type { Evaluation } from "../evaluate/row.js";

const WRITE_AT = 64 * 1024;

/** Writes results to stdout, no faster than they are read. */
export async function print(pieces: Iterable<string>): Promise<void> {
  let text = "";
  for (const piece of pieces) {
    text += piece;
    if (text.length < WRITE_AT) continue;
    if (!process.stdout.write(text)) await once(process.stdout, "drain");
    text = "";
  }
  process.stdout.write(text);
}

/** Writes to the file that an `--out` names, or to stdout for `-` or none. Returns whether it was a file. */
export async function writeOut(out: string | undefined, pieces: Iterable<string>): Promise<boolean> {
  const isFile = out !== undefined && out !== STDOUT;
  await (isFile ? (await import("../common/write-whole.js")).writeWhole(out, pieces) : print(pieces));
  return isFile;
}

/** Writes a message to stderr. Paths and names in it stay text. */
export function say(message: string): void {
  process.stderr.write(`${message.split("\n").map(printable).join("\n")}\n`);
}

export function warn(message: string): void {
  say(`warning: ${message}`);
}

export function complain(message: string): void {
  say(`error: ${message}`);
}

/** Tells what could not be scored. The command goes on with the rest, and then exits with 2. */
export function reportProblems({ warnings, errors }: Evaluation): void {
  for (const warning of warnings) warn(warning);
  for (const error of errors) complain(error);
  if (errors.length > 0) process.exitCode = 2;
}

/** Whether keys can be read and a full screen drawn. */
export function isInteractive(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb";
}

export function addExamples(command: Command, ...examples: string[]): void {
  const title = examples.length > 1 ? "Examples" : "Example";
  command.addHelpText("after", `\n${title}:\n${examples.map((example) => `  ${example}`).join("\n")}`);
}
