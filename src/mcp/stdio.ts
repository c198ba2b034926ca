import {
  isJSONRPCNotification,
  isJSONRPCRequest,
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

interface Batch {
  size: number;
  answers: JSONRPCMessage[];
}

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

  /** For each unanswered request of a batch, where its answer goes. */
  private readonly batches = new Map<unknown, Batch>();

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
    const batch = "method" in message ? undefined : this.batches.get(message.id);
    if (!batch) return write(message);
    this.batches.delete((message as { id: unknown }).id);
    if (batch.answers.push(message) === batch.size) write(batch.answers);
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
    if (Array.isArray(message)) this.takeBatch(message);
    else if (isObject(message)) this.onmessage?.(message as JSONRPCMessage);
  }

  /** Protocol 2025-03-26 lets a client send a list of messages. Their answers go back as one list. */
  private takeBatch(items: readonly unknown[]): void {
    if (items.length === 0) write(invalid(null, "The batch is empty."));
    const batch: Batch = { size: 0, answers: [] };
    const messages: JSONRPCMessage[] = [];
    for (const item of items) {
      const isRequest = isJSONRPCRequest(item) && !this.batches.has(item.id);
      // A call is over at once, and one that was cancelled would keep the whole batch waiting.
      if (isJSONRPCNotification(item)) {
        if (item.method !== "notifications/cancelled") messages.push(item);
        continue;
      }
      batch.size += 1;
      if (isRequest) {
        this.batches.set(item.id, batch);
        messages.push(item);
      } else batch.answers.push(invalid(null, "This item of the batch is no request, or repeats an id."));
    }
    if (batch.size > 0 && batch.answers.length === batch.size) write(batch.answers);
    for (const message of messages) this.onmessage?.(message);
  }
}

function refusalOf(head: string, tail: string): JSONRPCMessage {
  // Clients write a request's id last, or else before its parameters.
  const id = new RegExp(`${ID}[^{}]*}\\s*$`).exec(tail) ?? new RegExp(`^\\s*{[^{}]*?${ID}`).exec(head);
  return invalid(
    id ? JSON.parse(id[1]!) : null,
    "The message is larger than the limit of 1 MB, and was not read. Send a smaller one.",
  );
}

function invalid(id: unknown, message: string): JSONRPCMessage {
  return { jsonrpc: "2.0", id, error: { code: ProtocolErrorCode.InvalidRequest, message } } as JSONRPCMessage;
}

function write(answer: JSONRPCMessage | JSONRPCMessage[]): void {
  process.stdout.write(`${JSON.stringify(answer)}\n`);
}
