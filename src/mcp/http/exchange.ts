import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { Connection } from "../connection.js";
import { createServer } from "../server.js";
import { clientNameIn, idForClient, SESSION_ID_HEADER } from "./client-name.js";
import { readMessage } from "./message.js";

/** Answers MCP requests of either protocol era, each with a server of its own. */
export class Exchange {
  private readonly connections = new WeakMap<Request, Connection>();
  private readonly modern = createMcpHandler(
    ({ requestInfo }) => createServer(this.connections.get(requestInfo!)!),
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
