import { InputError } from "../common/errors.js";
import type { JsonObject } from "../common/json.js";
import { Playthrough } from "../metric/playthrough.js";
import { mapHash } from "../suite/identity.js";
import { parseMap } from "../suite/parse-map.js";
import { Board } from "../worlds/board.js";
import type { Outcome, World } from "../worlds/game.js";
import { type ForageMap, renameTasks } from "../worlds/map.js";
import { addCost, type Cost } from "./cost.js";
import { INTERRUPTED, type LoggedEnding } from "./endings.js";
import {
  type CallRecord,
  type EndRecord,
  type MapRecord,
  type NoteRecord,
  USAGE_FIELDS,
  type Usage,
  type UsageRecord,
} from "./records.js";

/** A map made ready to play. */
export interface DealtMap {
  /** With the task names that the agent sees. */
  map: ForageMap;
  /** Of the map as its suite has it, whatever names the agent sees. */
  hash: string;
  board: Board;
  /** Of one that was read from a log: what `dealMapText` makes it from. */
  text?: string;
}

/** Steps in a row that one player made. */
export interface Stint {
  byHand: boolean;
  first: number;
  last: number;
}

/** One episode of a session: its play, and what the log says about it. */
export class Episode extends Playthrough {
  /** Whether a person made any of its moves, or gave it up. */
  playedByHand = false;
  /** Whether that person was shown each error at once, though `feedback` is `end`. */
  wasCoached = false;
  readonly stints: Stint[] = [];
  /** Whether it was a person who asked for it. */
  openedByHand = false;
  /** A runner's last word on it. A fault is forgotten once play goes on. */
  ending: LoggedEnding | undefined;
  /** A runner may play on after a fault. A trainer moves on, and must not then be said to have given up. */
  endsAtFault = false;
  readonly usage: Usage = {};
  /** What its usage records say that it cost. A noted price comes first: see `costOf`. */
  loggedCost: Cost | undefined;
  readonly notes: JsonObject[] = [];
  /** The step at which each fault came. A stop of the run is none. */
  readonly faultSteps: number[] = [];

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
    return this.status === "open" && (this.ending === undefined || (this.isSetApart && !this.endsAtFault));
  }

  get isSetApart(): boolean {
    return this.ending?.fault === true;
  }

  /** Which try this is, if it went on in the same log after its worker was lost. */
  get notedAttempt(): number | undefined {
    return this.notes.map(({ attempt }) => attempt).findLast((attempt) => typeof attempt === "number");
  }

  /** Takes in what only a runner knows. */
  annotate(record: EndRecord | UsageRecord | NoteRecord): void {
    if (record.type === "end" && record.fault && record.reason !== INTERRUPTED.reason)
      this.faultSteps.push(this.actions.length);
    if (record.type === "note") this.notes.push(record.note);
    else if (record.type === "end")
      this.ending = {
        reason: record.reason,
        fault: record.fault,
        detail: record.detail,
        ...(record.suspects_setup && { suspects_setup: true }),
      };
    else {
      this.loggedCost = addCost(this.loggedCost, record);
      for (const field of USAGE_FIELDS) {
        if (record[field] !== undefined) this.usage[field] = (this.usage[field] ?? 0) + record[field];
      }
    }
  }

  /** Notes who has just made moves in it, or given it up. */
  moved({ by, coached }: Pick<CallRecord, "by" | "coached">): void {
    const [byHand, stint, last] = [by === "human", this.stints.at(-1), this.actions.length];
    this.ending = undefined;
    this.playedByHand ||= byHand;
    this.wasCoached ||= coached === true;
    const first = (stint?.last ?? 0) + 1;
    if (stint?.byHand === byHand) stint.last = last;
    else if (first <= last) this.stints.push({ byHand, first, last });
  }

  /** Notes that so many steps of its call came before the latest. */
  noteBatched(earlier: number, { invalid }: Outcome): void {
    if (earlier === 0 || !(invalid || this.world.picture)) return;
    this.sentAt ??= new Map();
    this.sentAt.set(this.actions.length, this.actions.length - 1 - earlier);
  }
}

export function dealMap(map: ForageMap, aliases: MapRecord["aliases"]): DealtMap {
  const codes = new Map(aliases);
  const shown = aliases ? renameTasks(map, (name) => codes.get(name) ?? name) : map;
  if (Object.keys(shown.tasks).length < Object.keys(map.tasks).length) {
    throw new InputError("two tasks have the same alias.");
  }
  return { map: shown, hash: mapHash(map), board: new Board(shown) };
}

// A run's logs hold the same few hundred maps over and over: check each once, and share it.
const MAX_REMEMBERED_CHARACTERS = 4_000_000;
const remembered = new Map<string, DealtMap>();
let rememberedCharacters = 0;

/** The map of a record that was read from a file, checked as a suite's would be. */
export function dealLoggedMap({ map, aliases }: MapRecord): DealtMap {
  return dealMapText(JSON.stringify([map, aliases]));
}

export function dealMapText(text: string): DealtMap {
  let dealt = remembered.get(text);
  if (!dealt) {
    const [map, aliases] = JSON.parse(text);
    dealt = { ...dealMap(parseMap(map), aliases ?? undefined), text };
    rememberedCharacters += text.length;
    if (rememberedCharacters > MAX_REMEMBERED_CHARACTERS) {
      remembered.clear();
      rememberedCharacters = text.length;
    }
    remembered.set(text, dealt);
  }
  return dealt;
}
