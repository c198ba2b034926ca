import { Transform, type TransformCallback } from "node:stream";
import { ProtocolErrorCode, type Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { MAX_MESSAGE_BYTES } from "./server.js";

const NEWLINE = 0x0a;
const ID_WINDOW = 256;
const ID = '"id"\\s*:\\s*(0|-?[1-9]\\d{0,15}|"[\\w .:/-]*")';

/** Serves on stdin and stdout until stdin ends. */
export function serveOnStdio(createServer: () => Server): void {
  const input = process.stdin.pipe(new MessageLimit());
  // Each reply that waits for a full pipe adds a listener, and a client may send any number at once.
  process.stdout.setMaxListeners(0);
  serveStdio(createServer, { transport: new StdioServerTransport(input, process.stdout) });
}

/** Answers an oversized message with an error and drops it, where the SDK would close the connection. */
class MessageLimit extends Transform {
  private held: Buffer[] = [];
  private heldBytes = 0;
  private head = "";
  private tail = "";

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, from) + 1;
      this.hold(chunk.subarray(from, end || chunk.length));
      if (end === 0) break;
      this.finishMessage();
      from = end;
    }
    done();
  }

  // The SDK drops the calls in flight when its input ends, so let them finish first.
  override _flush(done: TransformCallback): void {
    if (this.heldBytes > 0) this._transform(Buffer.from("\n"), "", () => {});
    setTimeout(done, 20);
  }

  private hold(piece: Buffer): void {
    this.held.push(piece);
    this.heldBytes += piece.length;
    if (this.heldBytes <= MAX_MESSAGE_BYTES + 1) return;
    const text = Buffer.concat(this.held).toString("latin1");
    this.head ||= text.slice(0, ID_WINDOW);
    this.tail = (this.tail + text).slice(-ID_WINDOW);
    this.held = [];
  }

  private finishMessage(): void {
    if (this.head === "") this.push(this.held.length === 1 ? this.held[0] : Buffer.concat(this.held));
    else {
      // Clients write a request's id last, or else before its parameters.
      const id =
        new RegExp(`${ID}[^{}]*}\\s*$`).exec(this.tail) ?? new RegExp(`^\\s*{[^{}]*?${ID}`).exec(this.head);
      const error = {
        code: ProtocolErrorCode.InvalidRequest,
        message: "The message is larger than the limit of 1 MB, and was not read. Send a smaller one.",
      };
      process.stdout.write(
        `${JSON.stringify({ jsonrpc: "2.0", id: id ? JSON.parse(id[1]!) : null, error })}\n`,
      );
    }
    [this.held, this.heldBytes, this.head, this.tail] = [[], 0, "", ""];
  }
}
