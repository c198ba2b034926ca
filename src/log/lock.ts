import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, rmdirSync, unlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { threadId } from "node:worker_threads";
import { errorCode, JobError } from "../common/errors.js";

export class InUseError extends JobError {}

const TRIES = 5;
const FOLDER_TRIES = 100;
let claimsMade = 0;
let ownBirth: string | undefined;

/**
 * Takes the right to write a file, and returns the way to give it back. `what` names it in the refusal.
 *
 * A process first puts down a claim named for itself, and then looks for those of others. Of two that
 * race, the later one always sees the earlier, so both can never win. A claim whose process has died is
 * swept aside at once; nothing waits for a timeout.
 */
export function lock(path: string, what: string): () => void {
  const folder = join(dirname(path), `.${basename(path)}.lock`);
  ownBirth ??= birthOf(process.pid) ?? "";
  const claim = `${process.pid}-${ownBirth}-${threadId}-${claimsMade++}`;
  const release = (): void => {
    attempt(() => unlinkSync(join(folder, claim)));
    attempt(() => rmdirSync(folder));
  };
  for (let tries = 1; ; tries++) {
    putDown(folder, claim);
    const rival = readdirSync(folder).find((other) => other !== claim && isHeld(folder, other));
    if (rival === undefined) return release;
    release();
    if (tries === TRIES) {
      throw new InUseError(
        `${what} is in use by another process (${Number.parseInt(rival, 10)}). Close that one first.`,
      );
    }
    // Two that claimed at the same moment have both stepped back; a random pause lets one go first.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * 2);
  }
}

function putDown(folder: string, claim: string): void {
  for (let tries = 1; ; tries++) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      closeSync(openSync(join(folder, claim), "w", 0o600));
      return;
    } catch (error) {
      // The last holder may have removed the folder between the two calls, and a busy rival may do so often.
      if (errorCode(error) !== "ENOENT" || tries === FOLDER_TRIES) throw error;
    }
  }
}

function isHeld(folder: string, claim: string): boolean {
  const [pid, birth] = claim.split("-");
  if (isAlive(Number(pid), birth)) return true;
  attempt(() => unlinkSync(join(folder, claim)));
  return false;
}

function isAlive(pid: number, birth: string | undefined): boolean {
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) !== "EPERM") return false;
  }
  const actual = birthOf(pid);
  return actual === undefined || actual === birth;
}

/** When a process started, where the system tells. It unmasks a reused id, and one killed but not yet reaped. */
function birthOf(pid: number): string | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields?.[0] === "Z" ? "dead" : fields?.[19];
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
