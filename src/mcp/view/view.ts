import { readFileSync } from "node:fs";
import { ProtocolError, ProtocolErrorCode, type Server } from "@modelcontextprotocol/server";
import { packagePath } from "../../common/package.js";
import { quote } from "../../common/text.js";
import type { Setup } from "../../session/setup.js";
import { callTool } from "../call-tool.js";
import type { Connection, View } from "../connection.js";
import type { ToolListing } from "../tool.js";
import { requestNextBatch } from "../tools.js";
import { PAGE_TOOLS } from "./page-tools.js";
import { SharedStore } from "./shared-store.js";
import type { ReferenceBaseline } from "./totals.js";

// Chats that are kept refer to the page by this name for ever.
const PAGE = {
  uri: "ui://forage/view.html",
  mimeType: "text/html;profile=mcp-app",
  _meta: { ui: { prefersBorder: true } },
};

/** A connection that also shows the game inside the chat, as an MCP App. */
export function connectView(logDir: string, setup: Setup, reference: ReferenceBaseline): Connection {
  const store = new SharedStore(logDir, setup);
  const view: View = {
    offerPage,
    listTools: (tools) => [...tools.map(attachPage), ...PAGE_TOOLS.map(({ listing }) => listing)],
    callTool(connection, call, client) {
      const tool = PAGE_TOOLS.find(({ listing }) => listing.name === call.tool);
      return store.takeTurn(
        () => tool?.answer({ connection, store, reference, call }) ?? callTool(connection, call, client),
      );
    },
  };
  return { store, condition: setup.condition, view };
}

function attachPage(tool: ToolListing): ToolListing {
  if (tool.name !== requestNextBatch.name) return tool;
  // Older hosts read the flat key.
  return { ...tool, _meta: { ui: { resourceUri: PAGE.uri }, "ui/resourceUri": PAGE.uri } };
}

function offerPage(server: Server): void {
  server.setRequestHandler("resources/list", () => ({
    resources: [{ ...PAGE, name: "view", description: "The known map, to watch or to play by hand." }],
  }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", ({ params: { uri } }) => {
    if (uri !== PAGE.uri) {
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `There is no resource ${quote(uri)}. Read ${PAGE.uri}.`,
      );
    }
    return { contents: [{ ...PAGE, text: readFileSync(packagePath("dist", "view.html"), "utf8") }] };
  });
}
