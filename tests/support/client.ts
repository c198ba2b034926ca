import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { CLI, evaluateRows } from "./cli.js";
import { scratchDir, suiteFile } from "./files.js";

/** Shorthands over any connected MCP client. */
export function playerOf(client) {
  const raw = (name, args, meta) => client.callTool({ name, arguments: args, ...(meta && { _meta: meta }) });
  const call = async (name, args = {}, meta = undefined) => {
    const result = await raw(name, args, meta);
    expect(result.isError, result.content[0].text).toBeFalsy();
    return JSON.parse(result.content[0].text);
  };
  const refusal = async (name, args = {}) => {
    const result = await raw(name, args);
    expect(result.isError, result.content[0].text).toBe(true);
    return result.content[0].text;
  };
  const walk = async (...directions) => {
    let last = null;
    for (const direction of directions) last = await call("move", { direction });
    return last;
  };
  return { client, raw, call, refusal, walk, next: (args = {}) => call("request_next_batch", args) };
}

/** A real client on a real `forage serve` over stdio. `maps` are written to a suite file for it. */
export async function serve({ maps = undefined, args = [], logDir = scratchDir(), launcher = [] } = {}) {
  const suite = maps ? ["--suite", suiteFile(...maps)] : [];
  const [command, ...rest] = [
    ...launcher,
    process.execPath,
    CLI,
    "serve",
    "--log-dir",
    logDir,
    ...suite,
    ...args,
  ];
  const transport = new StdioClientTransport({ command, args: rest, stderr: "ignore" });
  const client = new Client({ name: "test-client", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return { ...playerOf(client), logDir, pid: transport.pid, rows: () => evaluateRows(logDir, "--steps") };
}
