import type { Command } from "commander";
import { InputError } from "../common/errors.js";
import { decimalNumber, wholeNumber } from "../common/flag-values.js";
import { STOP_SIGNALS } from "../common/signals.js";
import type { Connection } from "../mcp/connection.js";
import { say, warn } from "./terminal.js";

const DEFAULTS = { host: "127.0.0.1", sessionRate: "60000", idleSeconds: "300" };
const SHORT_TOKEN = 16;

export interface HttpFlags {
  http?: string;
  host?: string;
  allowHost?: string[];
  tokenInPath?: boolean;
  sessionRate?: string;
  idleSeconds?: string;
}

export function addHttpFlags(command: Command): void {
  command
    .optionsGroup("Serving on HTTP:")
    .option("--http <port>", "serve at /mcp and /mcp/NAME, in place of stdio; 0 picks a free port")
    .option(
      "--host <address>",
      `where to listen (default ${DEFAULTS.host}); beyond loopback, set FORAGE_TOKEN`,
    )
    .option(
      "--allow-host <name>",
      "also answer to a proxy's or tunnel's name; may be repeated; needs FORAGE_TOKEN",
      (names, earlier: string[] = []) => [...earlier, ...names.split(",").map((name) => name.trim())],
    )
    .option("--token-in-path", "also take the token as /TOKEN/mcp, for connectors that cannot send a header")
    .option("--session-rate <n>", `the most new sessions a minute (default ${DEFAULTS.sessionRate})`)
    .option(
      "--idle-seconds <n>",
      `when an idle session leaves memory; its next call brings it back (default ${DEFAULTS.idleSeconds})`,
    )
    .optionsGroup("Options:");
}

/** Refuses flags that would be ignored on stdio. */
export function requireNoHttpFlags({
  host,
  allowHost,
  tokenInPath,
  sessionRate,
  idleSeconds,
}: HttpFlags): void {
  const flags = {
    "--host": host,
    "--allow-host": allowHost,
    "--token-in-path": tokenInPath,
    "--session-rate": sessionRate,
    "--idle-seconds": idleSeconds,
  };
  const given = Object.entries(flags).find(([, value]) => value !== undefined)?.[0];
  if (given) throw new InputError(`${given} is for serving on HTTP. Add --http PORT, or leave it out.`);
}

export async function serveHttp(connection: Connection, flags: HttpFlags): Promise<void> {
  const token = process.env.FORAGE_TOKEN?.trim() || undefined;
  const { serveOnHttp } = await import("../mcp/http/listen.js");
  const server = await serveOnHttp(connection, {
    port: wholeNumber("--http", flags.http!, 0, 65535),
    host: flags.host ?? DEFAULTS.host,
    allowedHosts: flags.allowHost ?? [],
    token,
    tokenInPath: flags.tokenInPath === true,
    sessionsPerMinute: wholeNumber("--session-rate", flags.sessionRate ?? DEFAULTS.sessionRate, 1),
    idleSeconds: decimalNumber("--idle-seconds", flags.idleSeconds ?? DEFAULTS.idleSeconds, 0.1, 86_400),
    warn,
  });
  let stopping = false;
  for (const signal of STOP_SIGNALS) {
    process.on(signal, async () => {
      // A launcher may pass on a signal that the server has had already, so only a second Ctrl-C hurries it.
      if (stopping && signal !== "SIGINT") return;
      if (!stopping) {
        stopping = true;
        await server.stop();
      }
      process.exit(0);
    });
  }
  say(`forage is serving MCP at ${server.origin}/mcp`);
  say(`Logs go to ${connection.store.logDir}`);
  if (token === undefined) return;
  say(
    'Clients send the header "Authorization: Bearer TOKEN"' +
      `${flags.tokenInPath ? ", or use the path /TOKEN/mcp" : ""}, where TOKEN is the value of FORAGE_TOKEN.`,
  );
  if (token.length < SHORT_TOKEN)
    warn(`FORAGE_TOKEN is easy to guess. Use ${SHORT_TOKEN} characters or more.`);
}
