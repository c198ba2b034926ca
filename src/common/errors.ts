import { printable, quote } from "./text.js";

/** Bad usage or input. The message names the fault and the way out; the command exits with 2. */
export class InputError extends Error {
  override name = "InputError";
}

/** Work that could not be done though the input was fine; the command exits with 1. */
export class JobError extends Error {
  override name = "JobError";
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EACCES: "permission was denied",
  EPERM: "permission was denied",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of the path is a file, not a folder",
  EEXIST: "a file of that name is in the way",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file has reached the largest size allowed",
  EROFS: "the folder is read-only",
  EMFILE: "too many files are open",
  ENAMETOOLONG: "the name is too long",
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Why something failed, in words that fit after a colon. */
export function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

/** The refusal of a file that names another format than the one that this forage reads. */
export function otherFormat(found: unknown, known: string, wayOut = ""): InputError {
  return new InputError(`the format is ${quote(found)}, and this forage reads "${known}". ${wayOut}`.trim());
}

/** Puts a place in front of an input error. Any other error is a bug, and passes unchanged. */
export function atPlace(error: unknown, place: string | undefined): unknown {
  return error instanceof InputError && place !== undefined
    ? new InputError(`${place}: ${error.message}`)
    : error;
}

export function atLine(error: unknown, path: string, line: number): unknown {
  return atPlace(error, `${path}, line ${line}`);
}

/** Does `work`, and puts a place in front of any input error that it throws. */
export function within<Result>(place: string | undefined, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw atPlace(error, place);
  }
}

const warned = new Set<string>();

/** Warns on stderr, unless this process has already warned of the same topic. */
export function warnOnce(message: string, topic = message): void {
  if (!warned.has(topic)) process.stderr.write(`warning: ${printable(message)}\n`);
  warned.add(topic);
}
