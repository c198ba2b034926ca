import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, errorCode, InputError, JobError } from "../../common/errors.js";
import { printable, quote } from "../../common/text.js";
import type { Connection } from "../connection.js";
import { Access, type AccessOptions, bracketed, limitSessionRate } from "./access.js";
import { Exchange } from "./exchange.js";
import { Refusal } from "./refusal.js";
import { route, type Site } from "./routes.js";

const BACKLOG = 4096;
/** Longer than proxies and clients keep an idle connection, so that they never send on one being closed. */
const KEEP_ALIVE_MS = 75_000;
/** Time for calls that are already on the wire to arrive, and then for the slowest of them to finish. */
const ARRIVAL_MS = 200;
const DRAIN_MS = 8000;

export interface HttpOptions extends AccessOptions {
  port: number;
  sessionsPerMinute: number;
  idleSeconds: number;
  warn(message: string): void;
}

export interface HttpServer {
  /** Such as `http://127.0.0.1:8080`. */
  origin: string;
  /** Answers the calls in flight, and takes no more. */
  stop(): Promise<void>;
}

export async function serveOnHttp(connection: Connection, options: HttpOptions): Promise<HttpServer> {
  const { warn } = options;
  const site: Site = {
    access: new Access(options),
    exchange: new Exchange(),
    connection: {
      ...connection,
      beforeNewSession: limitSessionRate(options.sessionsPerMinute),
      onOtherSetup: (difference) => warn(`${difference} It goes on under its own.`),
    },
  };
  const inFlight = new Set<Promise<void>>();
  let stopping = false;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    if (stopping) response.setHeader("connection", "close");
    const answered = route(site, request, response)
      .catch((error) => {
        if (!(error instanceof Refusal)) warn(`A request failed: ${causeOf(error)}.`);
        if (response.headersSent) response.destroy();
        else (error instanceof Refusal ? error : new Refusal(500, "The server failed.")).sendTo(response);
      })
      .then(() => void inFlight.delete(answered));
    inFlight.add(answered);
  });
  await listen(server, options);
  server.on("error", (error) => warn(`A connection failed: ${causeOf(error)}.`));

  const idleMs = options.idleSeconds * 1000;
  const sweeper = setInterval(() => connection.store.releaseIdle(idleMs), idleMs / 4);

  const drain = async (): Promise<void> => {
    stopping = true;
    await sleep(ARRIVAL_MS);
    const closed = once(server.close(), "close");
    while (inFlight.size > 0) await Promise.all(inFlight);
    await site.exchange.close();
    // A connection counts as idle only once its last answer has left.
    const closer = setInterval(() => server.closeIdleConnections(), 20).unref();
    await closed;
    clearInterval(closer);
  };
  const { address, port } = server.address() as AddressInfo;
  return {
    origin: `http://${bracketed(address)}:${port}`,
    async stop(): Promise<void> {
      await Promise.race([drain(), sleep(DRAIN_MS, undefined, { ref: false })]);
      server.closeAllConnections();
      clearInterval(sweeper);
    },
  };
}

async function listen(server: Server, { host, port }: HttpOptions): Promise<void> {
  try {
    await once(
      server.listen({ host: host.replace(/^\[(.*)\]$/, "$1"), port, backlog: BACKLOG }),
      "listening",
    );
  } catch (error) {
    const code = errorCode(error) ?? "";
    if (code === "EADDRINUSE") {
      throw new InputError(
        `Port ${port} is in use. Stop what listens there, choose another, or use --http 0 for a free one.`,
      );
    }
    if (["EADDRNOTAVAIL", "ENOTFOUND", "EAI_AGAIN", "EINVAL"].includes(code)) {
      throw new InputError(
        `--host ${quote(host)} is not an address of this machine. For a proxy's or tunnel's name, use --allow-host.`,
      );
    }
    throw new JobError(
      `Port ${port} on ${printable(host)} cannot be used: ${causeOf(error)}. Choose another.`,
    );
  }
}
