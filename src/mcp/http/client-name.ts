import { isObject } from "../../common/json.js";
import { newSessionId } from "../../session/handles.js";

// On the older protocol a client names itself only in `initialize`, but it sends back the session id of
// that answer with every request. So the id carries the name, and the server has nothing to remember.
// The id grants nothing, and a client could give any name anyway, so it needs no signature.

export const SESSION_ID_HEADER = "mcp-session-id";
const LONGEST_NAME = 200;

/** The id to answer with, if this message is an `initialize` that names its client. */
export function idForClient(message: unknown): string | undefined {
  const params = isObject(message) && message.method === "initialize" ? message.params : undefined;
  const name = isObject(params) && isObject(params.clientInfo) ? params.clientInfo.name : undefined;
  if (typeof name !== "string") return undefined;
  return `${newSessionId()}.${Buffer.from(name.slice(0, LONGEST_NAME)).toString("base64url")}`;
}

export function clientNameIn(id: string | null): string | undefined {
  const encoded = /^\w{16}\.([\w-]+)$/.exec(id ?? "")?.[1];
  return encoded && Buffer.from(encoded, "base64url").toString();
}
