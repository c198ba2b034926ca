import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { findBaseline } from "../src/agents/baselines/catalog.js";
import { BaselineDriver } from "../src/agents/baselines/driver.js";
import { CLI_PATH } from "../src/common/package.js";
import { logPath } from "../src/log/location.js";

import type { ActionBatch, NextBatch } from "../src/session/replies.js";
import { DIRECTIONS } from "../src/worlds/grid/grid-knowledge.js";
import type { Observation } from "../src/worlds/observation.js";

const FOLDER = "demo-run";
const AGENTS = { careful: "frontier_revisit", sloppy: "noisy:0.3:0.3", forgetful: "forgetful:8" };

// `npm run demo -- straight_line blind_batch:4` shows other baselines.
const asked = process.argv.slice(2).map((baseline) => [baseline.replace(/\W/g, "-"), baseline] as const);
const agents = asked.length > 0 ? asked : Object.entries(AGENTS);
const logs = agents.map(([label]) => logPath(FOLDER, label));
for (const log of logs) rmSync(log, { force: true });
for (const [label, baseline] of agents) await playSuite(label, baseline);
console.log();
forage("evaluate", ...logs);
console.log();
forage("diagnose", ...logs);
const report = resolve(join(FOLDER, "report.html"));
forage("report", ...logs, "--out", report);
console.log(`\nOpen ${report} to watch every move.`);

/** Plays as any MCP client would: it starts the server, asks for episodes, and moves until they end. */
async function playSuite(label: string, baseline: string): Promise<void> {
  console.log(`The ${label} agent (baseline:${baseline}) plays the quick suite over MCP.`);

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
      const direction = DIRECTIONS[player.act(seen)] ?? "somewhere";
      const { episode } = opening;
      if (player.repeatsAhead === 0) seen = await call("move", { direction, episode });
      else {
        const actions = Array(1 + player.repeatsAhead).fill(direction);
        const { observations } = await call<ActionBatch>("submit_action_batch", { actions, episode });
        for (const passed of observations.slice(0, -1)) player.act(passed);
        seen = observations.at(-1)!;
      }
    }
  }
  await client.close();
}

function forage(...args: string[]): void {
  execFileSync(process.execPath, [CLI_PATH, ...args], { stdio: "inherit" });
}
