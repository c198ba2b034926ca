import { readJsonLines } from "../common/json-lines.js";
import type { CallRecord } from "../log/records.js";
import { Fingerprints } from "./fingerprints.js";

export type CallAnswer = Pick<CallRecord, "reply" | "refused">;

/**
 * The first answer to each call key of a session. Repeats are rare and sessions can be long, so memory
 * holds a fingerprint of each key, and the answers stay in the log.
 */
export class FirstAnswers {
  private readonly fingerprints = new Fingerprints();
  /** What a client repeats is nearly always its last call. */
  private last: { key: string; answer: CallAnswer } | undefined;

  constructor(private readonly logPath: string) {}

  get bytes(): number {
    return this.fingerprints.bytes;
  }

  set(key: string, answer: CallAnswer): void {
    this.fingerprints.add(key);
    this.last = { key, answer };
  }

  get(key: string): CallAnswer | undefined {
    if (key === this.last?.key) return this.last.answer;
    if (!this.fingerprints.mayHave(key)) return undefined;
    let first: CallAnswer | undefined;
    readJsonLines(this.logPath, (record) => {
      const call = record as CallRecord;
      if (call.key === key) first ??= { reply: call.reply, refused: call.refused };
    });
    return first;
  }
}
