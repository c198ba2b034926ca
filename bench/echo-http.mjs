// The floor for serving over HTTP: the bare SDK, with a tool that echoes.
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";

const handler = createMcpHandler(() => {
  const server = new Server({ name: "echo", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/call", ({ params }) => ({
    content: [{ type: "text", text: JSON.stringify(params.arguments) }],
  }));
  return server;
});
const server = createServer({ keepAliveTimeout: 75_000 }, toNodeHandler(handler)).listen(
  0,
  "127.0.0.1",
  () => {
    console.error(`http://127.0.0.1:${server.address().port}/mcp`);
  },
);
