import type { ServerResponse } from "node:http";

const SERVER_ERROR = -32000;

/** A request that is turned away before it reaches a tool. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly more: { code?: number; headers?: Record<string, string> } = {},
  ) {
    super(message);
  }

  /** As a JSON-RPC error, which is the form that MCP clients show. */
  sendTo(response: ServerResponse): void {
    const { code = SERVER_ERROR, headers } = this.more;
    sendJson(
      response,
      this.status,
      { jsonrpc: "2.0", error: { code, message: this.message }, id: null },
      headers,
    );
  }
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: object,
  headers: Record<string, string> = {},
): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}
