import type { JsonObject } from "../common/json.js";
import { Playthrough } from "../metric/playthrough.js";
import type { Board } from "../worlds/board.js";
import type { World } from "../worlds/game.js";
import type { ForageMap } from "../worlds/map.js";
import type { LoggedEnding } from "./endings.js";
import { type EndRecord, type NoteRecord, USAGE_FIELDS, type Usage, type UsageRecord } from "./records.js";

/** A map made ready to play. */
export interface DealtMap {
  /** With the task names that the agent sees. */
  map: ForageMap;
  /** Of the map as its suite has it, whatever names the agent sees. */
  hash: string;
  board: Board;
}

/** One episode of a session: its play, and what the log says about it. */
export class Episode extends Playthrough {
  /** Whether a person made any of its moves, or gave it up. */
  playedByHand = false;
  /** Whether it was a person who asked for it. */
  openedByHand = false;
  /** A runner's last word on it. A fault is forgotten once play goes on. */
  ending: LoggedEnding | undefined;
  readonly usage: Usage = {};
  readonly notes: JsonObject[] = [];

  constructor(
    readonly number: number,
    readonly dealt: DealtMap,
    world: World,
    budget: number,
  ) {
    super(world, dealt.board, budget);
  }

  /** Whether it takes moves. */
  get isOpen(): boolean {
    return this.status === "open" && (this.ending === undefined || this.ending.fault === true);
  }

  /** Which try this is, if it went on in the same log after its worker was lost. */
  get notedAttempt(): number | undefined {
    return this.notes.map(({ attempt }) => attempt).findLast((attempt) => typeof attempt === "number");
  }

  /** Takes in what only a runner knows. */
  annotate(record: EndRecord | UsageRecord | NoteRecord): void {
    if (record.type === "note") this.notes.push(record.note);
    else if (record.type === "end")
      this.ending = { reason: record.reason, fault: record.fault, detail: record.detail };
    else {
      for (const field of USAGE_FIELDS) {
        if (record[field] !== undefined) this.usage[field] = (this.usage[field] ?? 0) + record[field];
      }
    }
  }

  /** Notes who has just made moves in it, or given it up. */
  moved(by: "human" | undefined): void {
    this.ending = undefined;
    this.playedByHand ||= by === "human";
  }
}
