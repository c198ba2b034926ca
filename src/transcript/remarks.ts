import { existsSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { InputError } from "../common/errors.js";
import { groupBy } from "../common/group-by.js";
import { isObject, type JsonObject } from "../common/json.js";
import { readJsonLines } from "../common/json-lines.js";
import { transcriptPathOf } from "../log/location.js";
import { readLog } from "../log/reader.js";
import type { HeaderRecord } from "../log/records.js";
import { type LoggedMoves, matchTurns } from "./match.js";
import { joined, type Remark, type Said, SILENCE } from "./said.js";

type Warn = (message: string) => void;

/** The agent's words in each episode of a log, by number: from its calls' arguments, and its transcript. */
export function readRemarks(logPath: string, warn: Warn): Map<number, Remark[]> {
  if (!statSync(logPath, { throwIfNoEntry: false })?.isFile()) {
    warn(`${logPath} cannot be read a second time, so it gives no words. Name the log's own file.`);
    return new Map();
  }
  const calls: LoggedMoves[] = [];
  const played = new Map<number, number>();
  const { history } = readLog(logPath, ({ tool, arguments: given, key, episode = 0, steps }) => {
    if (!steps) return;
    const before = played.get(episode) ?? 0;
    played.set(episode, before + steps.length);
    calls.push({ tool, arguments: given, key, episode, first: before + 1, last: before + steps.length });
  });
  const turns =
    history && calls.length > 0
      ? readTurns(logPath, history.header, calls, hasModel(history.header) ? warn : () => {})
      : undefined;
  return new Map(
    groupBy(calls, ({ episode }) => episode).map((own) => [own[0]!.episode, remarksOf(own, turns)]),
  );
}

/** A baseline has no transcript, and a command's is whatever it printed, so from them no words are no fault. */
function hasModel({ agent_settings: settings = {} }: HeaderRecord): boolean {
  // An ACP agent chooses its own model, and is known by its nudges.
  return "model" in settings || "nudges" in settings;
}

function readTurns(
  logPath: string,
  { session }: HeaderRecord,
  calls: readonly LoggedMoves[],
  warn: Warn,
): Map<LoggedMoves, Said> | undefined {
  // Either may have been renamed or zipped.
  const paths = [basename(logPath).replace(/\.jsonl(\.gz)?$/i, ""), session]
    .map((name) => transcriptPathOf(dirname(logPath), name))
    .flatMap((plain) => [plain, `${plain}.gz`]);
  const path = paths.find(existsSync) ?? paths[0]!;
  try {
    if (!existsSync(path)) throw new InputError("it is missing");
    const records: JsonObject[] = [];
    const tornFrom = readJsonLines(path, (record) => isObject(record) && records.push(record), {
      onBadLine(_, line) {
        throw new InputError(`line ${line} is not valid JSON`);
      },
    });
    const turns = matchTurns(records, session, calls);
    if (turns.size === 0) throw new InputError("it holds none of the log's moves");
    const lacking = calls.find((call) => !turns.has(call));
    if (lacking)
      warn(`${path} lacks some turns, the first at step ${lacking.first}. Their steps have no words.`);
    else if (tornFrom !== undefined)
      warn(`${path}, line ${tornFrom}: the last line is torn, and was skipped.`);
    return turns;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`${path} gives no words: ${error.message.replace(/\.$/, "")}.`);
    return undefined;
  }
}

function remarksOf(calls: readonly LoggedMoves[], turns: Map<LoggedMoves, Said> | undefined): Remark[] {
  return calls.flatMap((call) => {
    const turn = turns?.get(call) ?? SILENCE;
    const { reason, reasoning, thought } = isObject(call.arguments) ? call.arguments : {};
    const said = {
      text: joined([turn.text, reason]),
      reasoning: joined([turn.reasoning, reasoning, thought]),
    };
    return said.text || said.reasoning ? { first: call.first, last: call.last, ...said } : [];
  });
}
