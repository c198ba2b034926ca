import type { IncomingMessage } from "node:http";
import { ProtocolErrorCode } from "@modelcontextprotocol/server";
import { MAX_MESSAGE_BYTES } from "../server.js";
import { Refusal } from "./refusal.js";

const utf8 = new TextDecoder();

/** A request's body, parsed. */
export async function readMessage(request: IncomingMessage): Promise<unknown> {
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
