import { AGENT_SETTINGS } from "../../conditions/condition.js";
import type { Sweep } from "../../run/arms.js";
import type { Remote } from "../../run/play-pending.js";
import { warn } from "../terminal.js";

const ECHO_MS = 10_000;

/** The way to play on workers, if `--queue` is given. Nothing of the queue is loaded otherwise. */
export async function remoteOf({ queue, ...flags }: Sweep & { queue?: string }): Promise<Remote | undefined> {
  if (queue === undefined) return undefined;
  const server = new (await import("../../run/queue/queue-server.js")).QueueServer(queue);
  for (const { name, flag, worker } of AGENT_SETTINGS) {
    if (flags[name] === undefined || !worker || worker.travels || worker.permits) continue;
    warn(`A job never names a URL or a program, so ${flag} is not sent. Each worker uses its own.`);
  }
  return async (options) =>
    (await import("../../run/queue/queue-executor.js")).queueExecutor(server, options);
}

/** One event, such as a lost connection, is met by each agent and each job. It is told once. */
export function withoutEchoes(tell: (message: string) => void): (message: string) => void {
  const toldAt = new Map<string, number>();
  return (message) => {
    if (performance.now() - (toldAt.get(message) ?? Number.NEGATIVE_INFINITY) < ECHO_MS) return;
    toldAt.set(message, performance.now());
    tell(message);
  };
}
