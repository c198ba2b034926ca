import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { findBaseline } from "../src/agents/baselines/catalog.js";
import { BaselineDriver } from "../src/agents/baselines/driver.js";
import { CLI_PATH } from "../src/common/package.js";
import { logPath } from "../src/log/location.js";
import type { NextBatch } from "../src/session/replies.js";
import { DIRECTIONS } from "../src/worlds/grid/grid-knowledge.js";
import type { Observation } from "../src/worlds/observation.js";

const FOLDER = "demo-run";
const AGENTS = { careful: "frontier_revisit", sloppy: "noisy:0.3:0.3" };

for (const [label, baseline] of Object.entries(AGENTS)) await playSuite(label, baseline);
console.log();
forage("evaluate", FOLDER);
console.log();
forage("diagnose", FOLDER);
const report = resolve(join(FOLDER, "report.html"));
forage("report", FOLDER, "--out", report);
console.log(`\nOpen ${report} to watch every move.`);

/** Plays as any MCP client would: it starts the server, asks for episodes, and moves until they end. */
async function playSuite(label: string, baseline: string): Promise<void> {
  console.log(`The ${label} agent (baseline:${baseline}) plays the quick suite over MCP.`);
  rmSync(logPath(FOLDER, label), { force: true });
  const args = [CLI_PATH, "serve", "--log-dir", FOLDER, "--session", label, "--agent-name", label];
  const client = new Client({ name: "forage-demo", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  const call = async <Reply>(name: string, given = {}): Promise<Reply> => {
    const { content, isError } = await client.callTool({ name, arguments: given });
    const { text } = content[0] as { text: string };
    if (isError) throw new Error(text);
    return JSON.parse(text);
  };

  for (let played = 0; ; played++) {
    const [opening] = (await call<NextBatch>("request_next_batch")).episodes;
    if (!opening) break;
    const player = new BaselineDriver(findBaseline(baseline, "grid"), opening.goal, [played]);
    for (let seen: Observation = opening; seen.status === "open"; ) {
      seen = await call("move", { direction: DIRECTIONS[player.act(seen)], episode: opening.episode });
    }
  }
  await client.close();
}

function forage(...args: string[]): void {
  execFileSync(process.execPath, [CLI_PATH, ...args], { stdio: "inherit" });
}
