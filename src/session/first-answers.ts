import { readJsonLines } from "../common/json-lines.js";
import type { CallRecord } from "../log/records.js";

export type Answer = Pick<CallRecord, "reply" | "refused">;

/**
 * The first answer to each call key of a session. Repeats are rare and sessions can be long, so memory
 * holds a number for each key, and the answers stay in the log.
 */
export class FirstAnswers {
  private readonly fingerprints = new Set<number>();
  /** What a client repeats is nearly always its last call. */
  private last: { key: string; answer: Answer } | undefined;

  constructor(private readonly logPath: string) {}

  get size(): number {
    return this.fingerprints.size;
  }

  set(key: string, answer: Answer): void {
    this.fingerprints.add(fingerprint(key));
    this.last = { key, answer };
  }

  get(key: string): Answer | undefined {
    if (key === this.last?.key) return this.last.answer;
    if (!this.fingerprints.has(fingerprint(key))) return undefined;
    let first: Answer | undefined;
    readJsonLines(this.logPath, (record) => {
      const call = record as CallRecord;
      if (call.key === key) first ??= { reply: call.reply, refused: call.refused };
    });
    return first;
  }
}

/** FNV-1a, cut to the 30 bits that V8 stores without allocating. Two keys may share one; the log decides. */
function fingerprint(key: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return hash >>> 2;
}
