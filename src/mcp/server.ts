import {
  CLIENT_INFO_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { digest } from "../common/digest.js";
import { isObject, isShallow, type JsonObject } from "../common/json.js";
import { PRODUCT_VERSION } from "../common/package.js";
import type { Call } from "../session/session.js";
import { INSTRUCTIONS } from "../session/wording.js";
import { callTool } from "./call-tool.js";
import { type Connection, listedCondition } from "./connection.js";
import { offerPrompts } from "./prompts.js";
import { toolsOffered } from "./tools.js";
import { connectionFor, describeTrainer } from "./trainer.js";

/** Under this name in a call's `_meta`, a key makes repeating the call safe. */
export const CALL_KEY = "forage/call";
export const MAX_MESSAGE_BYTES = 1024 * 1024;
const LONGEST_KEY = 200;

/** An MCP server for either protocol era. Making one has no side effects, so it may be done for each request. */
export function createServer(connection: Connection): Server {
  const { view } = connection;
  const server = new Server(
    { name: "forage", version: PRODUCT_VERSION },
    { capabilities: { tools: {}, prompts: {}, ...(view && { resources: {} }) }, instructions: INSTRUCTIONS },
  );
  const clientOf = ({ mcpReq }: ServerContext): string | undefined => {
    const envelope = mcpReq.envelope as Record<string, { name?: string } | undefined> | undefined;
    return (envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name ?? connection.client;
  };
  server.setRequestHandler("tools/list", () => {
    const condition = listedCondition(connection);
    const tools = toolsOffered(condition).map((tool) => tool.listing(condition));
    return {
      tools: (view?.listTools(tools) ?? tools) as never[],
      ...(connection.condition.trainer && { _meta: describeTrainer(connection) }),
    };
  });
  offerPrompts(server, connection, clientOf);
  view?.offerPage(server);
  // A handler registered for tools/call never sees arguments that the SDK dislikes, such as null, so
  // they could be neither repaired nor logged. The fallback sees every call as it arrived.
  server.fallbackRequestHandler = async ({ method, params }, context) => {
    if (method !== "tools/call")
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
    if (typeof params?.name !== "string") {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'tools/call needs the tool\'s "name".');
    }
    const call = callOf(params.name, params);
    return (view?.callTool ?? callTool)(connectionFor(connection, call), call, clientOf(context));
  };
  return server;
}

function callOf(tool: string, params: JsonObject): Call {
  const meta = isObject(params._meta) ? params._meta : undefined;
  const given = meta?.[CALL_KEY];
  if (given == null || given === "" || !isShallow(given)) return { tool, arguments: params.arguments, meta };
  const key = typeof given === "string" && given.length <= LONGEST_KEY ? given : digest(given);
  return { tool, arguments: params.arguments, meta, key };
}
