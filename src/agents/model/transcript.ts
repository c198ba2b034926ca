import { existsSync } from "node:fs";
import { atLine, InputError, otherFormat } from "../../common/errors.js";
import { isObject, type JsonObject } from "../../common/json.js";
import { Appender, readJsonLines } from "../../common/json-lines.js";
import { checkShape } from "../../common/shape.js";
import { MODEL_FORMAT, RESULTS, TURN } from "../../transcript/model-format.js";
import type { Protocol } from "./options.js";
import { callsIn, type PlayedTurn, type Result, type Turn } from "./turn.js";

/**
 * A model's side of an episode. Each turn is written before its calls are made and their results after,
 * so whenever the process dies, at most the last turn is left to be played again under the same keys.
 */
export class ModelTranscript {
  readonly turns: PlayedTurn[] = [];
  /** The last turn, while its results are not written. */
  pending: Turn | undefined;
  private hasHeader = false;
  private readonly file: Appender;

  /**
   * Reads the file if there is one, and otherwise begins it with `header`. Turns from the first that
   * `isLogged` denies are cut off: they tell of steps that, by the log, never happened.
   */
  constructor(
    path: string,
    private readonly protocol: Protocol,
    header: JsonObject,
    isLogged: (turn: PlayedTurn) => boolean,
  ) {
    const onBadLine = ({ message }: InputError, line: number): never => {
      const wayOut = "Or move the transcript away, and the episode will go on from its log alone.";
      throw atLine(new InputError(`${message} ${wayOut}`), path, line);
    };
    const lines: number[] = [];
    const take = (value: unknown, line: number): void => {
      this.take(value);
      if (this.pending) lines.push(line);
    };
    const torn = existsSync(path) ? readJsonLines(path, take, { onBadLine }) : undefined;
    const firstAhead = this.turns.findIndex((turn) => !isLogged(turn));
    if (firstAhead >= 0) {
      this.turns.length = firstAhead;
      this.pending = undefined;
    }
    this.file = new Appender(path, lines[firstAhead] ?? torn);
    // A file that cannot be written is found out before a turn is paid for.
    if (this.hasHeader) this.file.writeAndClose("");
    else this.append({ type: "header", format: MODEL_FORMAT, protocol, ...header });
  }

  begin(turn: Turn): void {
    this.append({ type: "turn", ...turn });
    this.pending = turn;
  }

  finish(results: Result[]): void {
    this.append({ type: "results", results });
    this.settle(results);
  }

  private settle(results: Result[]): void {
    const turn = this.pending!;
    if (this.protocol === "tools" && !turn.cut && results.length !== callsIn(turn).length) {
      throw new InputError("there must be a result for each call of the turn above. Restore the file.");
    }
    this.turns.push({ ...turn, results });
    this.pending = undefined;
  }

  private append(record: JsonObject): void {
    this.file.writeAndClose(`${JSON.stringify(record)}\n`);
  }

  private take(value: unknown): void {
    const { type, ...record } = isObject(value) ? value : {};
    if (!this.hasHeader) {
      if (record.format !== MODEL_FORMAT) {
        throw otherFormat(record.format, MODEL_FORMAT, "Use the forage that wrote it.");
      }
      this.hasHeader = true;
    } else if (type === "turn" && !this.pending) this.pending = checkShape(TURN, record, "the turn") as Turn;
    else if (type === "results" && this.pending)
      this.settle(checkShape(RESULTS, record, "the record").results);
    else
      throw new InputError(`a "${this.pending ? "results" : "turn"}" record belongs here. Restore the file.`);
  }
}
