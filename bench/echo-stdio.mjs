// The floor for a server on stdio: the SDK, unbundled, with one tool that echoes.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

serveStdio(() => {
  const server = new McpServer({ name: "echo", version: "1" });
  server.registerTool("move", { inputSchema: z.object({ direction: z.string() }) }, (args) => ({
    content: [{ type: "text", text: JSON.stringify(args) }],
  }));
  return server;
});
