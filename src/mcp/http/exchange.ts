import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import {
  createMcpHandler,
  isLegacyRequest,
  ProtocolErrorCode,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { isObject } from "../../common/json.js";
import { newSessionId } from "../../session/handles.js";
import type { Connection } from "../connection.js";
import { createServer, MAX_MESSAGE_BYTES } from "../server.js";
import { Refusal } from "./refusal.js";

/** Answers MCP requests of either protocol era, each with a server of its own. */
export class Exchange {
  private readonly connections = new WeakMap<Request, Connection>();
  private readonly modern = createMcpHandler(
    ({ requestInfo }) => {
      const server = createServer(this.connections.get(requestInfo!)!);
      // An unknown method must get status 404, which the SDK gives only if nothing would handle it.
      if (requestInfo!.headers.get("mcp-method") !== "tools/call") server.fallbackRequestHandler = undefined;
      return server;
    },
    { legacy: "reject" },
  );

  /** Resolves when the answer has been written, or when its stream has begun. */
  async answer(connection: Connection, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const parsedBody = await readMessage(incoming);
    // The SDK is given neither the body again nor the real URL, which may hold the token.
    const request = new Request("http://localhost/mcp", {
      method: "POST",
      headers: incoming.headers as Record<string, string>,
    });
    if (await isLegacyRequest(request, parsedBody)) {
      return send(await answerLegacy(connection, request, parsedBody), outgoing);
    }
    this.connections.set(request, connection);
    return send(await this.modern.fetch(request, { parsedBody }), outgoing);
  }

  /** Ends the streams on which clients listen for changes. */
  close(): Promise<void> {
    return this.modern.close();
  }
}

// The SDK's own fallback wraps each answer in an event stream, which costs more than the call does.
async function answerLegacy(
  connection: Connection,
  request: Request,
  parsedBody: unknown,
): Promise<Response> {
  const server = createServer({
    ...connection,
    client: clientNameIn(request.headers.get(SESSION_ID_HEADER)),
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    const response = await transport.handleRequest(request, { parsedBody: withoutCancellations(parsedBody) });
    const id = idForClient(parsedBody);
    if (id !== undefined) response.headers.set(SESSION_ID_HEADER, id);
    return response;
  } finally {
    await server.close();
  }
}

// A batch that cancelled one of its own calls would wait for that answer for ever. A call is over at once.
function withoutCancellations(body: unknown): unknown {
  return Array.isArray(body) ? body.filter((message) => message?.method !== "notifications/cancelled") : body;
}

async function send(response: Response, outgoing: ServerResponse): Promise<void> {
  outgoing.statusCode = response.status;
  for (const [name, value] of response.headers) outgoing.setHeader(name, value);
  if (response.body && response.headers.get("content-type")?.startsWith("text/event-stream")) {
    // A listener ends its stream by hanging up, which is no fault.
    pipeline(Readable.fromWeb(response.body as ReadableStream), outgoing).catch(() => {});
  } else {
    outgoing.end(Buffer.from(await response.arrayBuffer()));
  }
}

// On the older protocol a client names itself only in `initialize`, but it sends back the session id of
// that answer with every request. So the id carries the name, and the server has nothing to remember.
// The id grants nothing, and a client could give any name anyway, so it needs no signature.

const SESSION_ID_HEADER = "mcp-session-id";
const LONGEST_NAME = 200;

/** The id to answer with, if this message is an `initialize` that names its client. */
function idForClient(message: unknown): string | undefined {
  const params = isObject(message) && message.method === "initialize" ? message.params : undefined;
  const name = isObject(params) && isObject(params.clientInfo) ? params.clientInfo.name : undefined;
  if (typeof name !== "string") return undefined;
  return `${newSessionId()}.${Buffer.from(name.slice(0, LONGEST_NAME)).toString("base64url")}`;
}

function clientNameIn(id: string | null): string | undefined {
  const encoded = /^\w{16}\.([\w-]+)$/.exec(id ?? "")?.[1];
  return encoded && Buffer.from(encoded, "base64url").toString();
}

const utf8 = new TextDecoder();

/** A request's body, parsed. */
async function readMessage(request: IncomingMessage): Promise<unknown> {
  const body = await readBody(request);
  try {
    return JSON.parse(utf8.decode(body));
  } catch {
    throw new Refusal(400, "The body is not valid JSON. Send one JSON-RPC message, not compressed.", {
      code: ProtocolErrorCode.ParseError,
    });
  }
}

// The rest of an oversized body is read and dropped: a client that is cut off never sees the refusal.
function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const refuse = (): void => {
      request.off("data", keep).resume();
      reject(
        new Refusal(413, "The message is over the limit of 1 MB. No step was spent. Send a smaller one."),
      );
    };
    const keep = (chunk: Buffer): void => {
      bytes += chunk.length;
      if (bytes > MAX_MESSAGE_BYTES) refuse();
      else chunks.push(chunk);
    };
    request.on("data", keep);
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () => reject(new Refusal(400, "The body was cut short.")));
    if (Number(request.headers["content-length"]) > MAX_MESSAGE_BYTES) refuse();
  });
}
