import { quote as quoteForPosix } from "shlex";

/** One argument, as it must be typed into this system's shell. */
export function forShell(word: string): string {
  if (process.platform !== "win32") return quoteForPosix(word);
  return /^[\w@:=./\\-]+$/.test(word) ? word : `"${word.replaceAll('"', '""')}"`;
}
