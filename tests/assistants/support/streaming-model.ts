import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { dialectAt, toolsOffered } from "./dialects.js";

/**
 * A model on loopback that streams `turns` in order, in the dialect that it is asked in, and repeats the last.
 * A turn is `{tool, args}`, `{text, cutOff, finish, model}`, `{status, error}` for a refusal, or `{hang: true}`.
 * Beside its call it may have `text`, a `thought`, and `more` calls. `turns` may also be a function of the request.
 */
export async function startModel(turns) {
  const requests = [];
  /** The headers of all that came, whatever it asked for. */
  const heard = [];
  let played = 0;
  const next = Array.isArray(turns) ? () => turns[Math.min(played++, turns.length - 1)] : turns;
  const server = createServer(async (request, response) => {
    heard.push({ url: request.url, ...request.headers });
    const dialect = dialectAt(new URL(request.url, "http://127.0.0.1").pathname);
    if (!dialect || request.method !== "POST") return void response.writeHead(404).end("{}");
    // Under a ChatGPT login Codex compresses with zstd, which Node 20 cannot read.
    if (request.headers["content-encoding"]) return void response.writeHead(400).end("{}");
    const body = await json(request);
    const tools = toolsOffered(body);
    requests.push({ url: request.url, body, tools, headers: request.headers });
    // A request with no tools is on the side, for a title or a summary.
    const turn = tools.length === 0 ? { text: "ok" } : next(body);
    if (turn.hang) return;
    if (turn.status) {
      response.writeHead(turn.status, { "content-type": "application/json" });
      return void response.end(
        JSON.stringify({ type: "error", error: { code: turn.status, ...turn.error } }),
      );
    }
    const calls = (turn.tool ? [turn, ...(turn.more ?? [])] : []).map(({ tool, args = {} }) => {
      const offered = tools.find(({ name }) => name === tool || name.endsWith(`_${tool}`));
      return { name: tool, ...offered, args };
    });
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of dialect({ model: body.model, ...turn, calls }, requests.length)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  // This status sends Codex from WebSockets to plain requests at once.
  server.on("upgrade", (request, socket) => {
    heard.push(request.headers);
    socket.end("HTTP/1.1 426 Upgrade Required\r\n\r\n");
  });
  // As a proxy, it notes where a program wanted to go, and lets nothing through.
  server.on("connect", (request, socket) => {
    heard.push({ tunnel: request.url });
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests, heard };
}
