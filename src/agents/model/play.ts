import { quote } from "../../common/text.js";
import type { Condition } from "../../conditions/condition.js";
import { type Ending, endedBy, PLAYED_OUT } from "../../log/endings.js";
import { logPath } from "../../log/location.js";
import { readLog } from "../../log/reader.js";
import { USAGE_FIELDS, type Usage } from "../../log/records.js";
import { keyOf } from "../../transcript/model-format.js";
import { CallCount } from "../call-count.js";
import type { EpisodeContext } from "../episode-context.js";
import { type Answer, ask } from "./ask.js";
import { contextOf } from "./context.js";
import { GameClient, OPENING_KEY } from "./game-client.js";
import type { Model } from "./model.js";
import type { Protocol } from "./options.js";
import { sendsRecords, systemPrompt } from "./prompt.js";
import { contentFor, playTurn, textMoveOf, textOf } from "./protocol.js";
import { Transcript } from "./transcript.js";
import { type PlayedTurn, type Turn, turnOf } from "./turn.js";

const MOST_TURNS_WITHOUT_CALL = 5;
const UNREAD_TURNS_TO_WARN = 3;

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
  const { goal, result: opening } = await game.opening();
  const header = endpoint.hide({ model: model.name, system, tools, opening });
  context.notePrompt(header.system);
  const transcript = new Transcript(context.transcriptPath, options.protocol, header);
  const { turns } = transcript;
  const playPending = async (): Promise<void> =>
    transcript.finish(await playTurn(transcript.pending!, game, options.protocol, condition));

  if (transcript.pending) await playPending();
  catchUpUsage(context, turns);
  for (const turn of lostTurns(context, turns, options.protocol)) {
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
  while (context.episode.status === "open") {
    calls.catchUp();
    const failure = failureOf(turns, calls);
    if (failure?.reason === "no_action") {
      // A server whose chat template has no place for tools drops them without a word.
      model.warnOnce("keeps answering with no tool call. If it cannot call tools, use --protocol text.");
    }
    if (failure) return failure;
    const secondsLeft = turns.reduce((left, { seconds }) => left - seconds, options.timeout);
    const answer = await ask(model, { prompt: contextOf(conversation, model), tools }, secondsLeft, signal);
    if ("reason" in answer) return answer;
    warnOfSurprises(model, context, answer);
    const turn = endpoint.hide(turnOf(answer));
    transcript.begin(turn);
    context.spend(turn.usage);
    await playPending();
    if (options.protocol === "text") warnOfUnreadAnswers(model, turns, condition);
  }
  return PLAYED_OUT;
}

/** It is read from the files alone, so that a resumed episode gets no second chance. */
function failureOf(turns: readonly PlayedTurn[], calls: CallCount): Ending | undefined {
  const cut = turns.at(-1)?.cut;
  if (cut) return endedBy(cut, "The model's answer was cut off.");
  if (calls.ending) return calls.ending;
  const silentTurns = turns.length - 1 - turns.findLastIndex(({ results }) => results.length > 0);
  if (silentTurns < MOST_TURNS_WITHOUT_CALL) return undefined;
  return endedBy("no_action", `${silentTurns} turns in a row called no tool.`);
}

/** Each costs a step and counts as an error, so the rates would show the format and not the play. */
function warnOfUnreadAnswers(model: Model, turns: readonly PlayedTurn[], condition: Condition): void {
  const unread = turns
    .slice(-UNREAD_TURNS_TO_WARN)
    .filter((turn) => !turn.cut && !textMoveOf(turn, condition));
  if (unread.length < UNREAD_TURNS_TO_WARN) return;
  model.warnOnce(
    `keeps answering with no move that can be read, such as ${quote(textOf(unread.at(-1)!))}. Each counts as an error. ` +
      'An answer must be {"move":"…"} and nothing else: say so in --prompt-file, or use --protocol tools.',
    "unread answers",
  );
}

function warnOfSurprises(
  model: Model,
  context: EpisodeContext,
  { result: { content, usage, warnings } }: Answer,
): void {
  for (const warning of warnings) {
    const text = warning.type === "other" ? warning.message : (warning.details ?? warning.feature);
    // Some warnings count or list the parts that they are about, and so differ from turn to turn.
    model.warnOnce(`is not sent quite as asked: ${text}`, text.replace(/\d/g, "").slice(0, 60));
  }
  if (!usage.inputTokens.total) model.warnOnce("reports no tokens, so --token-budget cannot count them.");
  const { reasoning, keepReasoning, protocol } = model.options;
  const hasReasoned =
    content.some(({ type }) => type === "reasoning") || (usage.outputTokens.reasoning ?? 0) > 0;
  if (!hasReasoned) return;
  if (reasoning === "off") {
    model.warnOnce("returned reasoning despite --reasoning off. This server or model may not turn it off.");
    if (!context.episode.notes.some((note) => note.reasoned_when_off))
      context.note({ reasoned_when_off: true });
  } else if (!keepReasoning && protocol === "tools" && model.dialect.needsReasoningBack) {
    model.warnOnce("must be sent its reasoning back between tool calls. Only --protocol text leaves it out.");
  }
}

/**
 * A turn for each logged call that the transcript lacks, as when only the log was copied to this machine.
 * The model's own words are lost, but not what it did and saw.
 */
function lostTurns(context: EpisodeContext, turns: readonly PlayedTurn[], protocol: Protocol): Turn[] {
  const known = new Set(turns.flatMap((turn) => turn.results.map((_, index) => keyOf(turn, index))));
  const lost: Turn[] = [];
  readLog(logPath(context.logDir, context.name), ({ tool: name, arguments: given, key: id, repeat }) => {
    if (id === undefined || id === OPENING_KEY || repeat || known.has(id)) return;
    lost.push({ id, content: contentFor({ name, arguments: given }, id, protocol), usage: {}, seconds: 0 });
  });
  return lost;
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
