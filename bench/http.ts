import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI_PATH } from "../src/common/package.js";
import { type Era, LightClient, startServer } from "./http-client.js";

const CLIENTS = 64;
const CALLS_A_ROUND = 40;
const ROUNDS = 5;
const ECHO = fileURLToPath(new URL("echo-http.mjs", import.meta.url));

async function callsPerSecond(client: LightClient, episodes: readonly string[]): Promise<number> {
  const start = performance.now();
  await Promise.all(
    episodes.map(async (episode) => {
      for (let call = 0; call < CALLS_A_ROUND; call++) {
        await client.call("move", { episode, direction: ["up", "right", "down", "left"][call % 4] });
      }
    }),
  );
  return (episodes.length * CALLS_A_ROUND * 1000) / (performance.now() - start);
}

/** The two servers take turns, and each counts with the round that other processes disturbed least. */
async function compare(era: Era, forageUrl: string, echoUrl: string): Promise<number> {
  const clients = [forageUrl, echoUrl].map((url) => new LightClient(url, era, CLIENTS));
  const episodes: string[] = [];
  while (episodes.length < CLIENTS) {
    episodes.push(`${(await clients[0]!.call<{ session: string }>("request_next_batch", {})).session}.1`);
  }
  const best = [0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, client] of clients.entries()) {
      best[index] = Math.max(best[index]!, await callsPerSecond(client, episodes));
    }
  }
  for (const client of clients) client.close();
  console.error(`HTTP, ${era}: ${best.map(Math.round).join(" calls a second against ")}`);
  return best[0]! / best[1]!;
}

export async function measure(): Promise<
  { what: string; baseline: string; ratio: number; target: string }[]
> {
  const logDir = mkdtempSync(join(tmpdir(), "forage-bench-"));
  // The budget is raised so that no episode ends within the rounds.
  const forage = await startServer([
    CLI_PATH,
    "serve",
    "--http",
    "0",
    "--log-dir",
    logDir,
    "--budget-factor",
    "50",
  ]);
  const echo = await startServer([ECHO]);
  try {
    const lines = [];
    for (const [era, protocol] of [
      ["modern", "2026-07-28"],
      ["legacy", "2025-11-25"],
    ] as const) {
      lines.push({
        what: `Moves a second over HTTP, ${CLIENTS} clients, protocol ${protocol}`,
        baseline: "a bare SDK server that echoes, over HTTP",
        ratio: await compare(era, forage.url, echo.url),
        target: "at least 0.8",
      });
    }
    return lines;
  } finally {
    await Promise.all([forage.stop(), echo.stop()]);
    rmSync(logDir, { recursive: true });
  }
}
