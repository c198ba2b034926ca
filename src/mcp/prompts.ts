import {
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { listed, quote } from "../common/text.js";
import { WORLDS } from "../worlds/registry.js";
import type { Connection } from "./connection.js";
import { promiseSession } from "./routing.js";

interface Prompt {
  name: string;
  title: string;
  description: string;
  text(connection: Connection, client: string | undefined): string;
}

// It gives no advice: that is the rules' part, and the log records which rules were given.
const play: Prompt = {
  name: "play",
  title: "Watch the model play",
  description: "The model plays the forage suite by itself.",
  text: ({ store }) =>
    "Play the forage benchmark, using only its tools. Call request_next_batch, follow the rules in its reply, " +
    "and choose every move yourself without asking me. " +
    (store.setup?.suite.size === null
      ? "The maps never run out, so stop after five episodes. "
      : "Go on until it returns no episodes. ") +
    "Then tell me how each episode ended.",
};

const playByHand: Prompt = {
  name: "play_by_hand",
  title: "Play by hand",
  description: "You say the moves; the model relays them and shows you the map.",
  text(connection, client) {
    const { world, memory, view } = connection.condition;
    const needsSession = !connection.confined && connection.store.setup?.player !== "human";
    const session = needsSession ? promiseSession(connection, client) : undefined;
    return [
      "I want to play forage myself. You only relay: never choose, correct or suggest a move.",
      session
        ? `Call request_next_batch with session "${session}", now and for each later map: it logs the moves as mine. ` +
          "If that session is refused, tell me, and ask for this prompt again."
        : "Call request_next_batch, now and for each later map.",
      "Tell me the goal and the rules in a few lines, and wait.",
      `I will say ${listed(WORLDS[world].actions, "or")}, perhaps several at once. ` +
        "Make exactly those moves, always passing the episode, and tell me of any that were not made.",
      memory === "none"
        ? `At the start and after my moves, tell me what the last ${WORLDS[world].picture ? "picture" : "observation"} shows.`
        : 'At the start and after my moves, call probe_batch with the query "map", and show its answer unchanged in a code block.',
      "Name each task that I find, with what it needs, and each that I activate. Pass on any verdict or score.",
      ...(view ? ["If I can see the map in the chat, I may also move there without you."] : []),
      "When an episode ends, ask whether I want the next. Give up only if I say so.",
    ].join("\n");
  },
};

const PROMPTS = [play, playByHand];

export function offerPrompts(
  server: Server,
  connection: Connection,
  clientOf: (context: ServerContext) => string | undefined,
): void {
  server.setRequestHandler("prompts/list", () => ({
    prompts: PROMPTS.map(({ text: _, ...listing }) => listing),
  }));
  server.setRequestHandler("prompts/get", ({ params }, context) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    if (!prompt) {
      const message = `There is no prompt ${quote(params.name)}. Use play or play_by_hand.`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    const text = prompt.text(connection, clientOf(context));
    return { description: prompt.description, messages: [{ role: "user", content: { type: "text", text } }] };
  });
}
