import { type Ending, endedBy, PLAYED_OUT } from "../../log/endings.js";
import { logPath } from "../../log/location.js";
import { readLog } from "../../log/reader.js";
import { USAGE_FIELDS, type Usage } from "../../log/records.js";
import { keyOf } from "../../transcript/model-format.js";
import { CallCount } from "../call-count.js";
import type { EpisodeContext } from "../episode-context.js";
import { ask } from "./ask.js";
import { contextOf } from "./context.js";
import { type GameCall, GameClient, OPENING_KEY } from "./game-client.js";
import { checkTakesPictures } from "./local-servers.js";
import type { Model } from "./model.js";
import type { Protocol } from "./options.js";
import { sendsRecords, systemPrompt } from "./prompt.js";
import { contentFor, playTurn } from "./protocol.js";
import { Surprises } from "./surprises.js";
import { ModelTranscript } from "./transcript.js";
import { type PlayedTurn, type Turn, turnOf } from "./turn.js";

const MOST_TURNS_WITHOUT_CALL = 5;

/** Plays the episode from where its log and transcript leave it. */
export async function playEpisode(
  model: Model,
  context: EpisodeContext,
  signal: AbortSignal,
): Promise<Ending> {
  if (context.episode.status !== "open") return PLAYED_OUT;
  const game = new GameClient(context);
  await game.connect();
  try {
    return await converse(model, context, game, signal);
  } finally {
    await game.close();
  }
}

async function converse(
  model: Model,
  context: EpisodeContext,
  game: GameClient,
  signal: AbortSignal,
): Promise<Ending> {
  const { options, endpoint } = model;
  const { condition } = context.header;
  const tools = options.protocol === "tools" ? await game.tools() : undefined;
  const system = systemPrompt(condition, options);
  const logged = loggedCalls(context);
  const { goal, result: opening } = await game.opening();
  const header = endpoint.hide({ model: model.name, system, tools, opening });
  context.notePrompt(header.system);
  // A log with no opening is a new one, and no turn belongs to it, not even one that called nothing.
  const isLogged = (turn: PlayedTurn): boolean =>
    [OPENING_KEY, ...keysOf(turn)].every((key) => logged.has(key));
  const transcript = new ModelTranscript(context.transcriptPath, options.protocol, header, isLogged);
  const { turns } = transcript;
  const playPending = async (): Promise<void> =>
    transcript.finish(await playTurn(transcript.pending!, game, options.protocol, condition));

  if (transcript.pending) await playPending();
  catchUpUsage(context, turns);
  for (const turn of lostTurns(logged, turns, options.protocol)) {
    transcript.begin(turn);
    await playPending();
  }

  const conversation = {
    system,
    goal,
    opening,
    turns,
    isRecords: sendsRecords(condition),
    pictureAt: (step: number) => game.pictureAt(step),
  };
  const calls = new CallCount(logPath(context.logDir, context.name), options.maxCalls);
  const surprises = new Surprises(model, context);
  while (context.episode.status === "open") {
    calls.catchUp();
    const failure = failureOf(turns, calls, options.timeout);
    if (failure?.reason === "no_action") {
      // A server whose chat template has no place for tools drops them without a word.
      model.warnOnce("keeps answering with no tool call. If it cannot call tools, use --protocol text.");
    }
    if (failure) return failure;
    const answer = await ask(model, {
      request: () => ({ prompt: contextOf(conversation, model), tools }),
      isFirst: turns.length === 0,
      onWaste: (usage) => (usage.input_tokens || usage.output_tokens) && context.spend(usage),
      signal,
    });
    if ("reason" in answer) return answer;
    if (turns.length === 0 && opening.picture !== undefined) await checkTakesPictures(model, answer);
    const secondsLeft = turns.reduce((left, { seconds }) => left - seconds, options.timeout);
    const turn = endpoint.hide(turnOf(answer, secondsLeft));
    // Marks come first, so that no turn is kept without its own.
    surprises.checkAnswer(answer, contextOf(conversation, model), turns.length <= options.history);
    transcript.begin(turn);
    context.spend(turn.usage);
    await playPending();
    if (options.protocol === "text") surprises.checkMoves(turns);
  }
  return PLAYED_OUT;
}

/** It is read from the files alone, so that a resumed episode gets no second chance. */
function failureOf(turns: readonly PlayedTurn[], calls: CallCount, timeout: number): Ending | undefined {
  const cut = turns.at(-1)?.cut;
  if (cut === "timeout") return endedBy(cut, `The model took more than ${timeout} s.`);
  if (cut) return endedBy(cut, "The model's answer was cut off.");
  if (calls.ending) return calls.ending;
  const last = turns.slice(-MOST_TURNS_WITHOUT_CALL);
  if (last.length < MOST_TURNS_WITHOUT_CALL) return undefined;
  if (last.every(({ malformed }) => malformed !== undefined)) {
    return endedBy(
      "malformed_call",
      `The server could not parse ${last.length} calls in a row (${last.at(-1)!.malformed}).`,
    );
  }
  const isSilent = last.every(({ results }) => results.length === 0);
  return isSilent ? endedBy("no_action", `${last.length} turns in a row called no tool.`) : undefined;
}

/** The calls that the log holds, by their keys. */
function loggedCalls({ logDir, name }: EpisodeContext): Map<string, GameCall> {
  const calls = new Map<string, GameCall>();
  readLog(logPath(logDir, name), ({ tool, arguments: given, key, repeat }) => {
    if (key !== undefined && !repeat) calls.set(key, { name: tool, arguments: given });
  });
  return calls;
}

/**
 * A turn for each logged call that the transcript lacks, as when only the log was copied to this machine.
 * The model's own words are lost, but not what it did and saw.
 */
function lostTurns(
  logged: ReadonlyMap<string, GameCall>,
  turns: readonly PlayedTurn[],
  protocol: Protocol,
): Turn[] {
  const known = new Set([OPENING_KEY, ...turns.flatMap(keysOf)]);
  return [...logged]
    .filter(([id]) => !known.has(id))
    .map(([id, call]) => ({ id, content: contentFor(call, id, protocol), usage: {}, seconds: 0 }));
}

/** Of the calls that a turn sent to the server. */
function keysOf(turn: PlayedTurn): string[] {
  return turn.results.flatMap(({ skipped }, index) => (skipped ? [] : [keyOf(turn, index)]));
}

/** Logs the tokens of a turn that reached the transcript just before the process died. */
function catchUpUsage(context: EpisodeContext, turns: readonly Turn[]): void {
  const missing: Usage = {};
  for (const field of USAGE_FIELDS) {
    const spent = turns.reduce((sum, { usage }) => sum + (usage[field] ?? 0), 0);
    const logged = context.episode.usage[field] ?? 0;
    if (spent > logged) missing[field] = spent - logged;
  }
  if (Object.keys(missing).length > 0) context.spend(missing, []);
}
