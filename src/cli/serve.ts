import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { causeOf, InputError } from "../common/errors.js";
import { STOP_SIGNALS } from "../common/signals.js";
import { defaultLogDir } from "../log/location.js";
import type { Connection } from "../mcp/connection.js";
import { createServer } from "../mcp/server.js";
import { serveOnStdio } from "../mcp/stdio.js";
import { newSessionId } from "../session/handles.js";
import { SessionStore } from "../session/store.js";
import { addHttpFlags, type HttpFlags, requireNoHttpFlags, serveHttp } from "./serve-http.js";
import { addSessionFlags, headerOf, type SessionFlags, setupOf } from "./session-flags.js";
import { addSettingFlags } from "./setting-flags.js";
import { addExamples, say } from "./terminal.js";

interface ServeFlags extends SessionFlags, HttpFlags {
  attach?: string;
  greeted?: string;
  fault?: string;
}

export function define(command: Command): void {
  addSessionFlags(command);
  command
    .description("Run the MCP server, and log every call.")
    // For a runner: serves one session as its log describes it, and no other.
    .addOption(new Option("--attach <session>").hideHelp())
    // A client that connects and calls nothing leaves no trace in the log, so the runner is told by this file.
    .addOption(new Option("--greeted <file>").hideHelp())
    .addOption(new Option("--fault <file>").hideHelp())
    .action(serve);
  addHttpFlags(command);
  addSettingFlags(command, "serve");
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
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(0));
  if (process.stdin.isTTY)
    say('forage is waiting for an MCP client on stdin. "forage config --help" shows how to add it to one.');
  serveOnStdio(() => createServer(connection));
  signalToRunner(connection, flags);
}

/** The runner of a program learns from two files that the server was reached, and that it failed a call. */
function signalToRunner(connection: Connection, { greeted, fault }: ServeFlags): void {
  if (greeted !== undefined) process.stdin.once("data", () => writeFileSync(greeted, ""));
  if (fault === undefined) return;
  const onFault = (error: unknown): void => {
    try {
      writeFileSync(fault, causeOf(error));
    } catch {
      // On a full disk the file is made but stays empty, which tells enough.
    }
  };
  connection.onFault = onFault;
  process.on("uncaughtExceptionMonitor", onFault);
}

async function connect(logDir: string, flags: ServeFlags): Promise<Connection> {
  const setup = setupOf(logDir, flags);
  if (flags.view) {
    const { connectView } = await import("../mcp/view/view.js");
    const { REFERENCE_BASELINE } = await import("./reference-baseline.js");
    return { ...connectView(logDir, setup, REFERENCE_BASELINE), ownSession: flags.session };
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
