// Stands in for a `command:` agent or for Claude Code. FAKE_ACTS lists what each run of it does.
// It speaks MCP by hand, which starts several times faster than the SDK, and logs to the file FAKE_DIARY.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const { FAKE_ACTS, FAKE_DIARY, FORAGE_MCP_CONFIG, FORAGE_PROMPT, FORAGE_REPORT } = process.env;
const args = process.argv.slice(2);
const print = (value) => console.log(typeof value === "string" ? value : JSON.stringify(value));
const record = (entry) => appendFileSync(FAKE_DIARY, `${JSON.stringify(entry)}\n`);

if (args[0] === "--version" || args.includes("auth")) {
  print(args.includes("auth") ? { loggedIn: false } : "9.8.7 (Claude Code)");
  process.exit();
}

const earlierRuns = existsSync(FAKE_DIARY) ? readFileSync(FAKE_DIARY, "utf8").split('{"args"').length - 1 : 0;
record({ args, pid: process.pid, cwd: process.cwd(), files: readdirSync("."), prompt: FORAGE_PROMPT });

let request;
const ACTS = {
  /** `limit` is in blocks of 512 bytes: no file of the server's may grow past it. */
  async connect(limit) {
    const config = FORAGE_MCP_CONFIG ?? args[args.indexOf("--mcp-config") + 1];
    const { command, args: serverArgs } = JSON.parse(readFileSync(config, "utf8")).mcpServers.forage;
    const limited = limit ? ["/bin/sh", "-c", `ulimit -f ${limit}; exec "$0" "$@"`] : [];
    const [program, ...words] = [...limited, command, ...serverArgs];
    const server = spawn(program, words, { stdio: ["pipe", "pipe", "inherit"] });
    record({ pid: server.pid, config });
    const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
    request = (method, params) => {
      server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
      return replies.next();
    };
    const clientInfo = { name: "fake", version: "1" };
    await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  },
  call: (name, values = {}) => request("tools/call", { name, arguments: values }),
  async move(...directions) {
    for (const direction of directions) await ACTS.call("move", { direction });
  },
  print,
  complain: (text) => console.error(text),
  flood: (megabytes) =>
    new Promise((resolve) => process.stdout.write(`${"x".repeat(megabytes << 20)}\n`, resolve)),
  report: (line) => appendFileSync(FORAGE_REPORT, `${line}\n`),
  /** A child that is deaf to SIGTERM, in a session of its own. */
  async daemon() {
    const code = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1e6); console.log()';
    const child = spawn(process.execPath, ["-e", code], { detached: true });
    await new Promise((resolve) => child.stdout.once("data", resolve));
    record({ pid: child.pid });
  },
  hang() {
    record({ hangs: true });
    return new Promise(() => setInterval(() => {}, 1e6));
  },
  lastWords: (value) =>
    process.on("SIGTERM", () => {
      print(value);
      process.exit(1);
    }),
  reportOnStop: (line) =>
    process.on("SIGTERM", () => {
      ACTS.report(line);
      process.exit(1);
    }),
  wait: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
  /** Waits until the file is there. */
  async awaitFile(path) {
    record({ hangs: true });
    while (!existsSync(path)) await ACTS.wait(20);
  },
  exit: (code) => process.exit(code),
};

const runs = JSON.parse(FAKE_ACTS);
for (const [act, ...values] of runs[Math.min(earlierRuns, runs.length - 1)]) await ACTS[act](...values);
process.exit();
