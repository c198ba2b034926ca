import { digest } from "../common/digest.js";
import { InputError } from "../common/errors.js";
import { isObject, isShallow, type JsonObject } from "../common/json.js";
import { byText } from "../common/text.js";
import type { Condition } from "../conditions/condition.js";
import { dealMap, type Episode } from "../log/episode.js";
import { factsOf, type History } from "../log/history.js";
import { type Mark, provenanceIn } from "../log/marks.js";
import type {
  CallRecord,
  EndRecord,
  LogRecord,
  MapRecord,
  NoteRecord,
  Reply,
  UsageRecord,
} from "../log/records.js";
import type { LogWriter } from "../log/writer.js";
import type { Verdict } from "../metric/verdict.js";
import type { Outcome } from "../worlds/game.js";
import type { ForageMap } from "../worlds/map.js";
import type { CallAnswer, FirstAnswers } from "./first-answers.js";
import { type MapSource, mapSourceFor, type Setup } from "./setup.js";

/** A call as it arrived. */
export type Call = Pick<CallRecord, "tool" | "arguments" | "key" | "by" | "coached"> & { meta?: JsonObject };

export type Annotation = Omit<EndRecord, "time"> | Omit<UsageRecord, "time"> | Omit<NoteRecord, "time">;

/**
 * One agent's way through a suite. It changes only inside `answer` and `annotate`, which write the change
 * to the log before they return. If either throws, memory may be ahead of the log: drop the session.
 */
export class Session {
  private source: MapSource | undefined;
  /** The call being answered, and the maps that it has handed out. */
  private turn: { call: CallRecord; maps: MapRecord[] } | undefined;

  constructor(
    readonly history: History,
    readonly writer: LogWriter,
    readonly answers: FirstAnswers,
    protected readonly setup: Setup | undefined,
  ) {}

  get name(): string {
    return this.history.header.session;
  }

  get condition(): Condition {
    return this.history.header.condition;
  }

  /** How many maps have not been handed out. Null is without end. */
  get remaining(): number | null {
    const { size } = this.history.header.suite;
    return size === null ? null : size - this.history.handedOutInOrder;
  }

  handleOf(episode: Episode): string {
    return `${this.name}.${episode.number}`;
  }

  /** One that has been handed out, by its number. */
  episode(number: number): Episode {
    return this.history.episode(number)!;
  }

  /** Does a call's work and logs it, in one synchronous piece. An `InputError` from `work` is a refusal. */
  answer({ tool, arguments: given, key, by, coached }: Call, work: () => Reply): CallAnswer {
    const time = new Date().toISOString();
    const call: CallRecord = { type: "call", time, tool, arguments: loggable(given), by, coached, key };
    const first = key === undefined ? undefined : this.answers.get(key);
    if (first) {
      this.write([{ ...call, repeat: true }]);
      return first;
    }
    const maps: MapRecord[] = [];
    this.turn = { call, maps };
    let answer: CallAnswer;
    try {
      answer = { reply: work() };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      answer = { refused: error.message };
    }
    this.turn = undefined;
    call.refused = answer.refused;
    if (key !== undefined) {
      call.reply = answer.reply;
      this.answers.set(key, answer);
    }
    this.write([...maps, call]);
    return answer;
  }

  /** Logs what only a runner knows about an episode. */
  annotate(annotation: Annotation): void {
    const record = { ...annotation, time: new Date().toISOString() };
    this.write([record]);
    this.episode(record.episode).annotate(record);
  }

  /** Logs a mark, unless the episode has it. */
  mark(episode: Episode, mark: Mark, detail?: string): void {
    if (provenanceIn(episode.notes).marks?.includes(mark)) return;
    this.annotate({ type: "note", episode: episode.number, note: { mark, detail } });
  }

  /** Ends the open episodes if asked to, then hands out maps until `count` are open. */
  topUp(count: number, giveUp: boolean): void {
    const { history } = this;
    const needsMaps = (): boolean => this.remaining !== 0 && history.open.length < count;
    // Reading the suite may fail, and must do so before anything has changed.
    const maps = needsMaps() || (giveUp && this.remaining !== 0) ? this.maps : undefined;
    if (giveUp) this.giveUpOpen();
    while (needsMaps()) this.handOut(maps!.at(history.handedOutInOrder));
  }

  /** Plays one action of an open episode. By default it is explained only when the agent is coached. */
  step(
    episode: Episode,
    action: number,
    explain = this.condition.feedback === "step",
  ): { outcome: Outcome; verdict?: Verdict } {
    const { call } = this.turn!;
    const played = explain ? episode.explainStep(action) : { outcome: episode.step(action) };
    episode.moved(call);
    this.history.lastPlayed = episode;
    call.episode = episode.number;
    call.steps ??= [];
    episode.noteBatched(call.steps.length, played.outcome);
    call.steps.push({
      action: episode.world.actions[action] ?? null,
      ...factsOf(episode.game, played.outcome),
    });
    return played;
  }

  protected get maps(): MapSource {
    this.source ??= mapSourceFor(this.history.header, this.setup);
    return this.source;
  }

  protected giveUpOpen(): void {
    const { call } = this.turn!;
    const { open } = this.history;
    if (open.length > 0) call.gave_up = open.map((episode) => episode.number);
    for (const episode of open) {
      episode.giveUp();
      episode.moved(call);
    }
  }

  protected handOut({ notes: _, ...map }: ForageMap, isPicked = false): Episode {
    const { call, maps } = this.turn!;
    const aliases = this.condition.names === "symbolic" ? symbolicAliases(Object.keys(map.tasks)) : undefined;
    const episode = this.history.addEpisode(dealMap(map, aliases), call.by, isPicked);
    const { number, dealt, budget, game } = episode;
    const start = factsOf(game, game.opening);
    const picked = isPicked || undefined;
    maps.push({ type: "map", episode: number, hash: dealt.hash, budget, map, aliases, picked, start });
    return episode;
  }

  private write(records: readonly LogRecord[]): void {
    this.writer.append(this.writer.isEmpty ? [this.history.header, ...records] : records);
  }
}

// JSON.stringify overflows the stack on deep nesting, and the call must be logged all the same.
function loggable(given: unknown): unknown {
  if (isShallow(given)) return given;
  const keep = (value: unknown): unknown => (isShallow(value) ? value : "(nested too deeply to log)");
  return isObject(given)
    ? Object.fromEntries(Object.entries(given).map(([key, value]) => [key, keep(value)]))
    : keep(given);
}

const ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
const CODE_LENGTH = 4;

/** A meaningless code for each task name. It comes from the name alone, so it tells nothing of the map. */
function symbolicAliases(names: readonly string[]): [string, string][] {
  const taken = new Set(names);
  return names.toSorted(byText).map((name) => {
    for (let draw = 0; ; draw++) {
      const bytes = Buffer.from(digest([name, draw]), "hex").subarray(0, CODE_LENGTH);
      const code = Array.from(bytes, (byte) => ALPHABET[byte % ALPHABET.length]).join("");
      if (taken.has(code)) continue;
      taken.add(code);
      return [name, code];
    }
  });
}
