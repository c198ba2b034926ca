import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { choose } from "../common/choice.js";
import { InputError } from "../common/errors.js";
import { checkSessionName, defaultLogDir, logPath } from "../log/location.js";
import { readLog } from "../log/reader.js";
import type { HeaderRecord } from "../log/records.js";
import type { Connection } from "../mcp/connection.js";
import { createServer } from "../mcp/server.js";
import { serveOnStdio } from "../mcp/stdio.js";
import { newSessionId } from "../session/handles.js";
import { requireSameSetup } from "../session/resume.js";
import { type ConditionFlags, resolveSetup, type Setup } from "../session/setup.js";
import { SessionStore } from "../session/store.js";
import { addConditionFlags, type SelectionFlags, selectionOf } from "./condition-flags.js";
import { addHttpFlags, type HttpFlags, requireNoHttpFlags, serveHttp } from "./serve-http.js";
import { addExamples, say } from "./terminal.js";

interface ServeFlags extends ConditionFlags, SelectionFlags, HttpFlags {
  logDir?: string;
  session?: string;
  agentName?: string;
  player?: string;
  view?: boolean;
  attach?: string;
}

export function define(command: Command): void {
  command
    .description("Run the MCP server, and log every call.")
    .option("--log-dir <folder>", "where logs go (default: your data folder)")
    .option("--session <name>", "name the session, or resume it from its log")
    .option("--agent-name <name>", "the agent's name in results (default: the client's own)")
    .option("--player <who>", "agent (default), or human to log the moves as a person's")
    .option("--view", "show the map inside the chat, to watch or to play by hand (MCP Apps)")
    // For a runner: serves one session as its log describes it, and no other.
    .addOption(new Option("--attach <session>").hideHelp())
    .action(serve);
  addHttpFlags(command);
  addConditionFlags(command);
  addExamples(
    command,
    "forage serve --suite standard --session trial-1 --log-dir logs",
    "forage serve --http 8080 --log-dir logs",
  );
}

async function serve(flags: ServeFlags): Promise<void> {
  const logDir = resolve(flags.logDir ?? defaultLogDir());
  const connection = flags.attach === undefined ? await connect(logDir, flags) : attach(logDir, flags.attach);
  process.on("exit", () => connection.store.close());
  if (flags.http !== undefined) return serveHttp(connection, flags);
  requireNoHttpFlags(flags);
  // A call is answered in one synchronous piece, so a signal never finds one half done.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
  if (process.stdin.isTTY)
    say('forage is waiting for an MCP client on stdin. "forage config --help" shows how to add it to one.');
  serveOnStdio(() => createServer(connection));
}

async function connect(logDir: string, flags: ServeFlags): Promise<Connection> {
  const setup: Setup = {
    ...resolveSetup(flags, selectionOf(flags)),
    agent: flags.agentName,
    seed: flags.seed,
  };
  if (choose("--player", flags.player ?? "agent", ["agent", "human"]) === "human") setup.player = "human";
  if (flags.view) setup.condition.view = true;
  const header = flags.session === undefined ? undefined : headerOf(logDir, checkSessionName(flags.session));
  if (header) requireSameSetup(header, setup);
  if (flags.view) {
    const { connectView } = await import("../mcp/view/view.js");
    const { YARDSTICK } = await import("./yardstick.js");
    return { ...connectView(logDir, setup, YARDSTICK), ownSession: flags.session };
  }
  return {
    store: new SessionStore(logDir, setup),
    condition: setup.condition,
    ownSession: flags.session ?? (flags.http === undefined ? newSessionId() : undefined),
  };
}

function attach(logDir: string, session: string): Connection {
  const header = headerOf(logDir, session);
  if (!header) throw new InputError(`There is no session "${session}" in ${logDir} to attach to.`);
  return {
    store: new SessionStore(logDir),
    condition: header.condition,
    ownSession: session,
    confined: true,
  };
}

function headerOf(logDir: string, session: string): HeaderRecord | undefined {
  const path = logPath(logDir, session);
  return existsSync(path) ? readLog(path).history?.header : undefined;
}
