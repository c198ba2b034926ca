import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";

export type Era = "legacy" | "modern";

/** Starts a Node program that prints its URL on stderr. */
export async function startServer(
  args: string[],
): Promise<{ url: string; child: ChildProcess; stop(): Promise<void> }> {
  const child = spawn(process.execPath, args, {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, FORAGE_TOKEN: "" },
  });
  const closed = once(child, "close");
  const url = await new Promise<string>((resolve, reject) => {
    let said = "";
    child.stderr.on("data", (chunk) => {
      said += chunk;
      const found = /(http:\S+)\n/.exec(said);
      if (found) resolve(found[1]!);
    });
    closed.then(() => reject(new Error(`The server did not start: ${said}`)));
  });
  return {
    url,
    child,
    async stop(): Promise<void> {
      child.kill();
      await closed;
    },
  };
}

const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": { name: "bench", version: "1" },
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** A client that is light enough for the server to be what limits the rate. */
export class LightClient {
  private readonly agent: Agent;

  constructor(
    private readonly url: string,
    private readonly era: Era,
    connections: number,
  ) {
    this.agent = new Agent({ keepAlive: true, maxSockets: connections });
  }

  /** The JSON in a tool's reply. A refusal throws. */
  async call<Reply>(name: string, args: object, key?: string): Promise<Reply> {
    const modern = this.era === "modern";
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": modern ? "2026-07-28" : "2025-11-25",
      ...(modern && { "mcp-method": "tools/call", "mcp-name": name }),
    };
    const params = { name, arguments: args, _meta: { ...(modern && ENVELOPE), "forage/call": key } };
    const sent = request(this.url, { method: "POST", agent: this.agent, headers });
    sent.end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }));
    const body = await text((await once(sent, "response"))[0]);
    const { result } = JSON.parse(body.slice(body.indexOf("{")));
    if (!result || result.isError) throw new Error(`The call was refused: ${body}`);
    return JSON.parse(result.content[0].text);
  }

  close(): void {
    this.agent.destroy();
  }
}
