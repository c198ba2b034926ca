import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  type Server,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { isObject } from "../common/json.js";
import { MAX_MESSAGE_BYTES } from "./server.js";

const NEWLINE = 0x0a;
const ID_WINDOW = 256;
const ID = '"id"\\s*:\\s*(0|-?[1-9]\\d{0,15}|"[\\w .:/-]*")';
/** The SDK drops the calls in flight when its transport closes, so they are given this long to finish. */
const LAST_CALLS_MS = 20;

/** Serves on stdin and stdout until stdin ends. */
export function serveOnStdio(createServer: () => Server): void {
  serveStdio(createServer, { transport: new LineTransport() });
}

/**
 * A message a line. The SDK's own transport closes the connection on an oversized message, where this one
 * answers with an error and goes on. The SDK checks the shape of whatever is passed to it.
 */
class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  private held: Buffer[] = [];
  private heldBytes = 0;
  /** The two ends of an oversized message, which is otherwise dropped as it arrives. */
  private ends: { head: string; tail: string } | undefined;

  async start(): Promise<void> {
    const finish = (): void => {
      this.finishMessage();
      setTimeout(() => this.close(), LAST_CALLS_MS);
    };
    process.stdin
      .on("data", (chunk: Buffer) => this.take(chunk))
      .once("end", finish)
      .once("error", finish);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    process.stdin.destroy();
    this.onclose?.();
  }

  private take(chunk: Buffer): void {
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, from);
      this.hold(chunk.subarray(from, end < 0 ? chunk.length : end));
      if (end < 0) return;
      this.finishMessage();
      from = end + 1;
    }
  }

  private hold(piece: Buffer): void {
    this.held.push(piece);
    this.heldBytes += piece.length;
    if (this.heldBytes <= MAX_MESSAGE_BYTES) return;
    const text = Buffer.concat(this.held).toString("latin1");
    const { head = text.slice(0, ID_WINDOW), tail = "" } = this.ends ?? {};
    this.ends = { head, tail: (tail + text).slice(-ID_WINDOW) };
    this.held = [];
  }

  private finishMessage(): void {
    const { held, ends } = this;
    this.held = [];
    this.heldBytes = 0;
    this.ends = undefined;
    if (ends) {
      this.send(refusalOf(ends.head, ends.tail));
      return;
    }
    let message: unknown;
    try {
      message = JSON.parse((held.length === 1 ? held[0]! : Buffer.concat(held)).toString());
    } catch {
      // A line that is not JSON has no id to answer.
    }
    if (isObject(message)) this.onmessage?.(message as JSONRPCMessage);
  }
}

function refusalOf(head: string, tail: string): JSONRPCMessage {
  // Clients write a request's id last, or else before its parameters.
  const id = new RegExp(`${ID}[^{}]*}\\s*$`).exec(tail) ?? new RegExp(`^\\s*{[^{}]*?${ID}`).exec(head);
  const error = {
    code: ProtocolErrorCode.InvalidRequest,
    message: "The message is larger than the limit of 1 MB, and was not read. Send a smaller one.",
  };
  return { jsonrpc: "2.0", id: id ? JSON.parse(id[1]!) : null, error };
}
