import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OlderTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { onTestFinished, vi } from "vitest";
import { evaluateRows, startForage } from "./cli.js";
import { playerOf } from "./client.js";
import { scratchDir } from "./files.js";

/** Waits until `check` stops throwing. The limit only catches a hang. */
export const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 25 });

/** A real `forage serve --http` on loopback. */
export async function serveHttp({ args = [], logDir = scratchDir(), token = "", port = 0 } = {}) {
  const started = startForage(["serve", "--http", String(port), "--log-dir", logDir, ...args], {
    env: { FORAGE_TOKEN: token },
  });
  const url = await Promise.race([
    eventually(() => /http:\S+/.exec(started.output.stderr)[0]),
    started.done.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  return { ...started, url, port: new URL(url).port, logDir, rows: () => evaluateRows(logDir) };
}

const CLIENTS = {
  modern: (info) => [
    new Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    StreamableHTTPClientTransport,
  ],
  legacy: (info) => [new Client(info), StreamableHTTPClientTransport],
  older: (info) => [new OlderClient(info), OlderTransport],
};

/** The SDK's client on each protocol era, and the client of its older package. */
export const CLIENT_KINDS = Object.keys(CLIENTS);

export async function connectHttp(url, { kind = "modern", name = "test-client", headers = {} } = {}) {
  const [client, Transport] = CLIENTS[kind]({ name, version: "1" });
  await client.connect(new Transport(new URL(url), { requestInit: { headers } }));
  onTestFinished(() => client.close());
  return playerOf(client);
}
