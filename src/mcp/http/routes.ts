import type { IncomingMessage, ServerResponse } from "node:http";
import { InputError } from "../../common/errors.js";
import { checkSessionName } from "../../log/location.js";
import type { Connection } from "../connection.js";
import type { Access } from "./access.js";
import type { Exchange } from "./exchange.js";
import { Refusal, sendJson } from "./refusal.js";

export interface Site {
  access: Access;
  exchange: Exchange;
  /** What `/mcp` is connected to. */
  connection: Connection;
}

/** Answers one request, or throws a `Refusal`. */
export async function route(
  { access, exchange, connection }: Site,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  access.checkNames(request);
  const path = partsOf(request.url ?? "/");
  // It tells nothing, and a load balancer has no token.
  if (isHealth(path)) return health(request, response);
  const admitted = access.admit(request, path);
  if (isHealth(admitted)) return health(request, response);
  const [first, ...rest] = admitted;
  if (first !== "mcp")
    throw new Refusal(404, "There is nothing at this path. Use /mcp, /mcp/NAME or /health.");
  const target = rest.length === 0 ? connection : connectionTo(rest.join("/"), connection);
  requireMethod(request, "POST");
  return exchange.answer(target, request, response);
}

// Not through `URL`, which would resolve "/mcp/../x" where it must be refused.
function partsOf(url: string): string[] {
  try {
    return url.split("?")[0]!.split("/").filter(Boolean).map(decodeURIComponent);
  } catch {
    throw new Refusal(400, "The path has a % that starts no character. Write % as %25.");
  }
}

function isHealth(path: readonly string[]): boolean {
  return path.length === 1 && path[0] === "health";
}

function health(request: IncomingMessage, response: ServerResponse): void {
  requireMethod(request, "GET", "HEAD");
  sendJson(response, 200, { status: "ok" }, { "cache-control": "no-store" });
}

function requireMethod({ method }: IncomingMessage, ...allowed: string[]): void {
  if (allowed.includes(method!)) return;
  throw new Refusal(405, `This path takes ${allowed[0]}, not ${method}.`, {
    headers: { allow: allowed.join(", ") },
  });
}

function connectionTo(name: string, shared: Connection): Connection {
  try {
    checkSessionName(name);
  } catch (error) {
    throw error instanceof InputError ? new Refusal(400, error.message) : error;
  }
  return { ...shared, ownSession: name };
}
