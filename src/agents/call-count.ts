import { objectIn } from "../common/json.js";
import { endedLines, readJsonLines } from "../common/json-lines.js";
import { counted } from "../common/text.js";
import { type Ending, endedBy, PLAYED_OUT } from "../log/endings.js";
import type { LogRecord } from "../log/records.js";

/** The runner's call that hands the episode out, and the one in which the agent is first shown it. */
const OPENING_CALLS = 2;

/** Holds any agent to `--max-calls`, by following its log. It replays nothing. */
export class CallCount {
  /** Whether the rules of the world, or giving up, have ended the episode. */
  isOver = false;
  /** The agent's calls that took no step, while the episode was open. */
  private idle = 0;
  private openings = 0;
  private all = 0;
  private offset = 0;

  constructor(
    private readonly log: string,
    private readonly maxCalls: number,
  ) {}

  /** Of a log that is no longer written. */
  static of(log: string, maxCalls: number): CallCount {
    const calls = new CallCount(log, maxCalls);
    readJsonLines(log, (record) => calls.take(record));
    return calls;
  }

  /** How many of the agent's calls have reached the server. The first in the log is the runner's. */
  get served(): number {
    return Math.max(0, this.all - 1);
  }

  catchUp(): void {
    const lines = endedLines(this.log, this.offset);
    this.offset += lines.length;
    for (const line of lines.toString().split("\n")) this.take(objectIn(line));
  }

  /** A fast agent can pass the limit and finish between two looks. It has failed all the same. */
  get ending(): Ending | undefined {
    if (this.idle >= this.maxCalls)
      return endedBy("max_calls", `${counted(this.idle, "call")} took no step.`);
    return this.isOver ? PLAYED_OUT : undefined;
  }

  private take(value: unknown): void {
    const record = value as LogRecord | undefined;
    if (record?.type !== "call") return;
    this.all += 1;
    if (record.repeat || this.isOver) return;
    if (record.gave_up || record.steps?.at(-1)?.status) this.isOver = true;
    else if (record.tool === "request_next_batch" && this.openings < OPENING_CALLS) this.openings += 1;
    else if (!record.steps) this.idle += 1;
  }
}
