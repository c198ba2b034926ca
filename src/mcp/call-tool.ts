import { causeOf, InputError, JobError } from "../common/errors.js";
import { didYouMean, listed, printable, quote } from "../common/text.js";
import type { Reply } from "../log/records.js";
import type { Call, Session } from "../session/session.js";

import { encodePng } from "../worlds/png.js";
import type { Connection } from "./connection.js";
import { routeOf } from "./routing.js";
import type { ImageBlock, ToolResult } from "./tool.js";
import { TOOLS, toolsOffered } from "./tools.js";

type Answered = { session: Session; reply: Reply } | { refused: string };

/** The answer to a call, in the form that an MCP client is sent. */
export function callTool(connection: Connection, call: Call, client?: string): ToolResult {
  const answered = answer(connection, call, client);
  if ("refused" in answered) return refusalOf(answered.refused);
  const result = resultOf(answered.session, answered.reply);
  return connection.isInProcess ? { ...result, structuredContent: answered.reply.body } : result;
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
    const by = call.by ?? session.history.header.player;
    // A key means something only within a session; strangers' keys must not meet in the stray log.
    const { reply, refused } = session.answer(
      { ...call, by, key: route.isStray ? undefined : call.key },
      () => {
        if (route.refusal) throw route.refusal;
        return run(route.session, call);
      },
    );
    return reply ? { session, reply } : { refused: String(refused) };
  } catch (error) {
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
      data: encodePng(game.world.picture!(game)).toString("base64"),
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
