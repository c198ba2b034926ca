import { request } from "node:http";
import { text } from "node:stream/consumers";

/** Won by walking right three times. */
export const CORRIDOR = { rows: ["...."], start: [0, 0], goal: "G", tasks: { G: { at: [3, 0] } } };

export const toolCall = (name, args) => ({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name, arguments: args },
});

/** Begins a request whose path and headers go out exactly as given, which `fetch` would not allow. */
export function begin(server, { path = "/mcp", method = "POST", headers = {} } = {}) {
  const sent = request({
    host: "127.0.0.1",
    port: server.port,
    path,
    method,
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
  });
  const answer = new Promise((resolve, reject) => {
    sent.on("error", reject).on("response", async (response) => {
      resolve({ status: response.statusCode, headers: response.headers, text: await text(response) });
    });
  });
  return { sent, answer };
}

export function send(server, { body = toolCall("request_next_batch", {}), ...options } = {}) {
  const { sent, answer } = begin(server, options);
  if (options.method && options.method !== "POST") sent.end();
  else sent.end(typeof body === "string" ? body : JSON.stringify(body));
  return answer;
}
