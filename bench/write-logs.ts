import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { callTool } from "../src/mcp/call-tool.js";
import { resolveSetup } from "../src/session/setup.js";
import { SessionStore } from "../src/session/store.js";
import { randomWalk, wordsOf } from "./walks.js";

/** Fills a folder with copies of one real log: a random walk through `standard`, a `move` a call. */
export function writeLogs(dir: string, copiesFor: (bytesEach: number) => number): void {
  const setup = resolveSetup({ suite: "standard" });
  const store = new SessionStore(dir, setup);
  const connection = { store, condition: setup.condition, ownSession: "walk" };
  for (const [index, map] of setup.maps!.entries()) {
    callTool(connection, { tool: "request_next_batch", arguments: {} });
    for (const direction of wordsOf(randomWalk(map, map.budget, map.id))) {
      if (
        callTool(connection, { tool: "move", arguments: { direction, episode: `walk.${index + 1}` } }).isError
      )
        break;
    }
  }
  store.close();
  const text = readFileSync(join(dir, "walk.jsonl"), "utf8");
  for (let copy = 1; copy < copiesFor(text.length); copy++) {
    writeFileSync(
      join(dir, `copy-${copy}.jsonl`),
      text.replace('"session":"walk"', `"session":"copy-${copy}"`),
    );
  }
}
