import { causeOf, InputError, JobError } from "../common/errors.js";
import { isObject } from "../common/json.js";
import { asText, isAbsent } from "../common/repair.js";
import { didYouMean, listed, printable, quote } from "../common/text.js";
import type { Episode } from "../log/episode.js";
import type { Reply } from "../log/records.js";
import { findEpisode } from "../session/handles.js";
import type { Call, Session } from "../session/session.js";

import { pngInBase64 } from "../worlds/png.js";
import type { Connection } from "./connection.js";
import { routeOf } from "./routing.js";
import type { ImageBlock, ToolResult } from "./tool.js";
import { requestNextBatch, TOOLS, toolsOffered } from "./tools.js";

/** Past about this size, coding assistants cut a reply short before their model sees it. */
const MOST_BYTES_KEPT = 40_000;

/** `wasOpen` are the episodes that were open when the call came. */
type Answered = { session: Session; reply: Reply; wasOpen: readonly Episode[] } | { refused: string };

/** The answer to a call, in the form that an MCP client is sent. */
export function callTool(connection: Connection, call: Call, client?: string): ToolResult {
  const answered = answer(connection, call, client);
  if ("refused" in answered) return refusalOf(answered.refused);
  const result = resultOf(answered.session, answered.reply);
  if (connection.isInProcess) return { ...result, structuredContent: answered.reply.body };
  const bytes = Buffer.byteLength(result.content[0].text);
  if (bytes > MOST_BYTES_KEPT) markOversized(connection, call, answered, bytes);
  return result;
}

function markOversized(
  { store }: Connection,
  call: Call,
  { session, wasOpen }: Exclude<Answered, { refused: string }>,
  bytes: number,
): void {
  const handle =
    isObject(call.arguments) && !isAbsent(call.arguments.episode) && asText(call.arguments.episode);
  try {
    const named = typeof handle === "string" ? [findEpisode(session, handle)] : wasOpen;
    for (const episode of call.tool === requestNextBatch.name ? session.history.open : named)
      session.mark(episode, "oversized_reply", `${bytes} bytes`);
  } catch (error) {
    // The call is logged and must be answered. The next one meets the same fault, and reports it.
    if (!(error instanceof JobError || error instanceof InputError)) throw error;
    store.release(session.name);
  }
}

/** The reply to a call from within the process, with no picture drawn. A refusal is thrown as `refuse` makes it. */
export function replyTo<Body>(connection: Connection, call: Call, refuse: (message: string) => Error): Body {
  const answered = answer(connection, call);
  if ("refused" in answered) throw refuse(answered.refused);
  return answered.reply.body as Body;
}

/**
 * Answers one call, whatever it holds, and logs it before returning. Being synchronous, calls are applied
 * in their order of arrival. `client` is the client's name for itself.
 */
function answer(connection: Connection, call: Call, client?: string): Answered {
  let session: Session | undefined;
  try {
    const route = routeOf(connection, call, client);
    session = route.session;
    const wasOpen = session.history.open;
    const by = call.by ?? session.history.header.player;
    const { view, feedback } = session.condition;
    const coached = (by === "human" && connection.view && view && feedback === "end") || undefined;
    // A key means something only within a session; strangers' keys must not meet in the stray log.
    const { reply, refused } = session.answer(
      { ...call, by, coached, key: route.isStray ? undefined : call.key },
      () => {
        if (route.refusal) throw route.refusal;
        return run(route.session, call);
      },
    );
    return reply ? { session, reply, wasOpen } : { refused: String(refused) };
  } catch (error) {
    connection.onFault?.(error);
    // Memory may be ahead of the log. Reading the log again at the next call takes the change back.
    if (session) connection.store.release(session.name);
    if (!(error instanceof JobError || error instanceof InputError)) throw error;
    if (error.cause) process.stderr.write(`forage: ${printable(causeOf(error.cause))}\n`);
    return { refused: `${error.message} Nothing was changed, and no step was spent.` };
  }
}

function run(session: Session, call: Call): Reply {
  const tool = TOOLS.find(({ name }) => name === call.tool);
  if (tool?.isOffered(session.condition)) return tool.run(call.arguments, session);
  const names = toolsOffered(session.condition).map(({ name }) => name);
  throw new InputError(
    `There is no tool ${quote(call.tool)} in this session.${didYouMean(call.tool, names)} Use ${listed(names, "or")}.`,
  );
}

function resultOf(session: Session, reply: Reply): ToolResult {
  const images = (reply.pictures ?? []).map(({ episode: number, step }): ImageBlock => {
    const episode = session.episode(number);
    const game = step === episode.actions.length ? episode.game : episode.gameAt(step);
    return {
      type: "image",
      data: pngInBase64(game.world.picture!(game)),
      mimeType: "image/png",
    };
  });
  return {
    content: [{ type: "text", text: JSON.stringify(reply.body) }, ...images],
    ...(reply.meta && { _meta: reply.meta }),
  };
}

export function refusalOf(text: string): ToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
