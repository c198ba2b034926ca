import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { createServer } from "../../src/mcp/server.js";
import { resolveSetup } from "../../src/session/setup.js";
import { SessionStore } from "../../src/session/store.js";
import { playerOf } from "./client.js";
import { toJsonLines } from "./files.js";

/** A real client and server in this process, for property tests that need hundreds of them. */
export async function withServer(maps, flags, use) {
  const dir = mkdtempSync(join(tmpdir(), "forage-test-"));
  const suite = join(dir, "suite.jsonl");
  writeFileSync(suite, toJsonLines(maps.map((map, index) => ({ id: `map-${index + 1}`, ...map }))));
  const setup = resolveSetup({ ...flags, suite });
  const store = new SessionStore(join(dir, "logs"), setup);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createServer({ store, condition: setup.condition, ownSession: "s" }).connect(far);
  const client = new Client({ name: "test-client", version: "1" });
  await client.connect(near);
  try {
    return await use({ ...playerOf(client), logDir: store.logDir });
  } finally {
    await client.close();
    store.close();
    rmSync(dir, { recursive: true });
  }
}
