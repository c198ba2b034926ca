import * as z from "zod";
import { InputError, JobError } from "../../common/errors.js";
import { asBoolean, asNumber, asText } from "../../common/repair.js";
import { quote } from "../../common/text.js";
import type { Episode } from "../../log/episode.js";
import type { History } from "../../log/history.js";
import { parseHandle, unknownEpisode } from "../../session/handles.js";
import type { NextBatch } from "../../session/replies.js";
import type { Call } from "../../session/session.js";
import { refusalOf, replyTo } from "../call-tool.js";
import type { Connection } from "../connection.js";
import { listingOf, readArguments, type ToolListing, type ToolResult } from "../tool.js";
import { describeEpisode } from "./describe.js";
import type { SharedStore } from "./shared-store.js";
import type { ViewState } from "./state.js";
import { type ReferenceBaseline, totalsByPlayer } from "./totals.js";

interface Context {
  connection: Connection;
  store: SharedStore;
  reference: ReferenceBaseline;
  call: Call;
}

interface PageTool {
  listing: ToolListing;
  answer(context: Context): Promise<ToolResult>;
}

const FOR_THE_PAGE = "Only for the map shown in the chat; a model must not call it.";
const EPISODE = "The handle of the episode shown.";
const text = z.preprocess(asText, z.string({ error: "text" }));

function definePageTool<Input extends z.ZodObject>(definition: {
  name: string;
  readOnly: boolean;
  input: Input;
  texts: { tool: string } & Record<keyof Input["shape"], string>;
  run(input: z.output<Input>, context: Context): Promise<ViewState> | { unchanged: true };
}): PageTool {
  const { name, input, texts } = definition;
  const listing = listingOf(definition, { ...texts, tool: `${texts.tool} ${FOR_THE_PAGE}` });
  return {
    listing: { ...listing, _meta: { ui: { visibility: ["app"] } } },
    async answer(context) {
      try {
        const state = await definition.run(readArguments(name, input, context.call.arguments), context);
        return { content: [{ type: "text", text: JSON.stringify(state) }] };
      } catch (error) {
        if (error instanceof InputError || error instanceof JobError) return refusalOf(error.message);
        throw error;
      }
    },
  };
}

const viewState = definePageTool({
  name: "view_state",
  readOnly: true,
  input: z.object({
    episode: text,
    since: text.optional(),
    step: z.preprocess(asNumber, z.int()).optional(),
  }),
  texts: {
    tool: "What has been observed in an episode.",
    episode: `${EPISODE} SESSION.0 is the latest.`,
    since: "The version of an earlier answer, to be told only that nothing has changed.",
    step: "The step of an error, to see things as they stood before it.",
  },
  run({ episode, since, step }, context) {
    const isUnchanged = since !== undefined && since === context.store.versionOf(sessionOf(episode, context));
    return isUnchanged ? { unchanged: true } : stateOf(episode, context, step);
  },
});

const viewMove = definePageTool({
  name: "view_move",
  readOnly: false,
  input: z.object({ episode: text, direction: text }),
  texts: { tool: "A person takes one step.", episode: EPISODE, direction: "As for move." },
  run({ episode, direction }, context) {
    look(episode, context);
    callByHand("move", { episode, direction }, context);
    return stateOf(episode, context);
  },
});

const viewNext = definePageTool({
  name: "view_next",
  readOnly: false,
  input: z.object({ episode: text, give_up: z.preprocess(asBoolean, z.boolean()).optional() }),
  texts: { tool: "A person asks for the next map.", episode: EPISODE, give_up: "As for request_next_batch." },
  run({ episode: handle, give_up }, context) {
    const { session } = look(handle, context).history.header;
    // An old view in the chat must not give up whichever episode is open now. The lock keeps that true.
    const giveUp = give_up === true && context.store.find(session) && look(handle, context).episode.isOpen;
    const [next] = callByHand<NextBatch>(
      "request_next_batch",
      { session, give_up: giveUp },
      context,
    ).episodes;
    return stateOf(give_up || !next ? handle : next.episode, context);
  },
});

export const PAGE_TOOLS: readonly PageTool[] = [viewState, viewMove, viewNext];

function callByHand<Body>(tool: string, given: object, { connection, call: { key } }: Context): Body {
  return replyTo(connection, { tool, arguments: given, key, by: "human" }, (text) => new InputError(text));
}

function sessionOf(handle: string, { connection: { confined, ownSession } }: Context): string {
  const { session } = parseHandle(handle);
  if (session === undefined || (confined && session !== ownSession)) throw unknownEpisode(handle);
  return session;
}

function look(handle: string, context: Context): { history: History; version: string; episode: Episode } {
  const seen = context.store.peek(sessionOf(handle, context));
  const episode = seen?.history.episodes.at(parseHandle(handle).number - 1);
  if (!seen || !episode)
    throw new InputError(
      `There is no episode ${quote(handle)} in the server's log folder. Ask for a new map.`,
    );
  // The log folder may also hold benchmark runs, whose conditions allow no such memory.
  if (!seen.history.header.condition.view) {
    throw new InputError(`The session of ${quote(handle)} was begun without --view, so it cannot be shown.`);
  }
  return { ...seen, episode };
}

async function stateOf(handle: string, context: Context, step?: number): Promise<ViewState> {
  const { history, version, episode } = look(handle, context);
  const state = {
    ...describeEpisode(history, episode, step),
    version,
    totals: totalsByPlayer(history, context.reference),
  };
  if (!state.score) return state;
  // The diagnosis is loaded when a map first ends. That needs no lock, since an ended map never changes.
  const { debriefOf } = await import("./debrief.js");
  return { ...state, debrief: debriefOf(history, episode) };
}
