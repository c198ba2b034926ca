import { isShallow, objectIn } from "../../common/json.js";
import type { Condition } from "../../conditions/condition.js";
import { keyOf } from "../../transcript/model-format.js";
import { WORLDS } from "../../worlds/registry.js";
import type { GameCall, GameClient } from "./game-client.js";
import type { Protocol } from "./options.js";
import { ONE_MOVE_A_TURN, textFormat } from "./prompt.js";
import { callsIn, madeUpCallId, type Result, type Turn } from "./turn.js";

const TEXT_MOVE = /^\s*\{\s*"move"\s*:\s*"(\w+)"\s*\}\s*$/;
const LONGEST_LOGGED_REPLY = 200;

/** Makes a turn's calls. Making them again changes nothing, and gives the same results. */
export async function playTurn(
  turn: Turn,
  game: GameClient,
  protocol: Protocol,
  condition: Condition,
): Promise<Result[]> {
  if (turn.cut) return [];
  if (protocol === "text") return [await playText(turn, game, condition)];
  const results: Result[] = [];
  const calls = callsIn(turn);
  const firstMove = calls.findIndex(({ toolName }) => toolName === "move");
  for (const [index, { toolName: name, input }] of calls.entries()) {
    if (condition.max_batch === 1 && name === "move" && index > firstMove) {
      results.push({ text: ONE_MOVE_A_TURN, error: true, skipped: true });
    } else results.push(await game.call({ name, arguments: argumentsOf(input) }, keyOf(turn, index)));
  }
  return results;
}

/** What a model would have said to make this call. */
export function contentFor(
  { name, arguments: given }: GameCall,
  id: string,
  protocol: Protocol,
): Turn["content"] {
  if (protocol === "text") {
    return [{ type: "text", text: JSON.stringify({ move: (given as { direction?: unknown }).direction }) }];
  }
  return [{ type: "tool-call", toolCallId: madeUpCallId(id), toolName: name, input: JSON.stringify(given) }];
}

/** Text that is not JSON goes to the server as it is, to be refused and logged there. */
export function argumentsOf(input: string): unknown {
  if (input.trim() === "") return {};
  try {
    const value: unknown = JSON.parse(input);
    // Some servers' parsers encode arguments that the model had encoded already.
    const given = (typeof value === "string" && objectIn(value)) || value;
    return isShallow(given) ? given : input;
  } catch {
    return input;
  }
}

export function textOf({ content }: Turn): string {
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

/** The move that an answer names under the text protocol, if it keeps to the format. */
export function textMoveOf(turn: Turn, { world }: Condition): string | undefined {
  const word = callsIn(turn).length === 0 ? TEXT_MOVE.exec(textOf(turn))?.[1] : undefined;
  return word !== undefined && WORLDS[world].actions.includes(word) ? word : undefined;
}

function playText(turn: Turn, game: GameClient, condition: Condition): Promise<Result> {
  const move = textMoveOf(turn, condition);
  // The prefix keeps the server, which is more lenient, from reading a bare "up" as a move.
  const direction = move ?? `not a move: ${textOf(turn).slice(0, LONGEST_LOGGED_REPLY)}`;
  const explain = (body: object): object => ({ ...body, invalid: `Not a move. ${textFormat(condition)}` });
  return game.call({ name: "move", arguments: { direction } }, keyOf(turn, 0), move ? undefined : explain);
}
