import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { counted } from "../../common/text.js";
import { type Ending, type LogRecord, PLAYED_OUT } from "../../log/records.js";
import type { Limits } from "../agent.js";

/** Follows a log that another process writes, for as much as the limits need. It replays nothing. */
export class CallCount {
  /** Whether the rules of the world, or giving up, have ended the episode. */
  isOver = false;
  /** The agent's calls that took no step, while the episode was open. */
  private idle = 0;
  private offset = 0;
  private isHandedOut = false;

  constructor(private readonly path: string) {}

  catchUp(): void {
    const file = openSync(this.path, "r");
    const fresh = Buffer.alloc(Math.max(0, fstatSync(file).size - this.offset));
    readSync(file, fresh, 0, fresh.length, this.offset);
    closeSync(file);
    const whole = fresh.subarray(0, fresh.lastIndexOf("\n") + 1);
    this.offset += whole.length;
    for (const line of whole.toString().split("\n").slice(0, -1)) this.take(JSON.parse(line));
  }

  /** A fast agent can pass the limit and finish between two looks. It has failed all the same. */
  endingUnder({ maxCalls }: Limits): Ending | undefined {
    if (this.idle >= maxCalls)
      return { reason: "max_calls", detail: `${counted(this.idle, "call")} took no step.` };
    return this.isOver ? { reason: PLAYED_OUT } : undefined;
  }

  private take(record: LogRecord): void {
    if (record.type !== "call" || this.isOver) return;
    // The first call is the runner's own.
    if (!this.isHandedOut) this.isHandedOut = true;
    else if (record.gave_up || record.steps?.at(-1)?.status) this.isOver = true;
    else if (!record.steps) this.idle += 1;
  }
}

/** The ending that a log alone decides, if it does. */
export function settledIn(log: string, limits: Limits): Ending | undefined {
  const calls = new CallCount(log);
  calls.catchUp();
  return calls.endingUnder(limits);
}
