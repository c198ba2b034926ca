// An agent on the TypeScript MCP SDK: forage run --agent "command:node examples/agent.mjs"
// It plays the grid with no model. To put one in, give it process.env.FORAGE_PROMPT and client.listTools().
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const STEPS = { up: [0, 1], down: [0, -1], left: [-1, 0], right: [1, 0] };

const { mcpServers } = JSON.parse(readFileSync(process.env.FORAGE_MCP_CONFIG, "utf8"));
const client = new Client({ name: "example", version: "1" });
await client.connect(new StdioClientTransport(mcpServers.forage));

async function call(name, args = {}) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  if (isError) throw new Error(content[0].text);
  return JSON.parse(content[0].text);
}

const visits = new Map();
const visitsAt = (x, y) => visits.get(`${x},${y}`) ?? 0;

let [seen] = (await call("request_next_batch")).episodes;
while (seen.status === "open") {
  const [x, y] = seen.position;
  visits.set(`${x},${y}`, visitsAt(x, y) + 1);
  // The least visited neighbour: good at exploring, and blind to the tasks.
  const wear = (direction) => visitsAt(x + STEPS[direction][0], y + STEPS[direction][1]);
  const [direction] = seen.legal_moves.toSorted((a, b) => wear(a) - wear(b));
  seen = await call("move", { direction });
}
await client.close();
