import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import type { JobMessage } from "./job-message.js";
import { keys, LEASE_MS, PREFIX } from "./names.js";
import { type ProgressMessage, parseProgress } from "./progress.js";
import type { QueueServer } from "./queue-server.js";

const REPORTS_AT_ONCE = 200;
const LISTEN_SECONDS = 0.25;
/** Keeps a run's set in being while it waits for no ticket. */
const NO_TICKET = "";

/** A run's end of one agent's queue. The server may forget all of it at any time. */
export class Channel {
  private readonly queue: Queue;

  private constructor(
    readonly redis: Redis,
    private readonly listener: Redis,
    private readonly name: string,
    private readonly run: string,
    private readonly limit: number | undefined,
  ) {
    this.queue = new Queue(name, {
      connection: redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 100 } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    // The command that met the error tells of it.
    this.queue.on("error", () => {});
  }

  static async open(
    server: QueueServer,
    name: string,
    run: string,
    limit: number | undefined,
  ): Promise<Channel> {
    const redis = await server.connect();
    const listener = await server.connect().catch((error) => {
      redis.disconnect();
      throw error;
    });
    return new Channel(redis, listener, name, run, limit);
  }

  async send(ticket: string, message: JobMessage, isUrgent: boolean): Promise<void> {
    const wanted = keys.wanted(this.run);
    await Promise.all([
      this.redis.sadd(wanted, NO_TICKET, ticket),
      this.redis.pexpire(wanted, LEASE_MS),
      this.queue.add("episode", message, { jobId: ticket, lifo: isUrgent }),
    ]);
  }

  /** A worker that has the job stops at its next message. */
  async withdraw(ticket: string): Promise<void> {
    await Promise.all([this.redis.srem(keys.wanted(this.run), ticket), this.queue.remove(ticket)]);
  }

  /** Says that the run is alive and waits for exactly these tickets, and restates its limit. */
  async renew(tickets: readonly string[]): Promise<void> {
    const wanted = keys.wanted(this.run);
    await this.redis
      .multi()
      .del(wanted)
      .sadd(wanted, NO_TICKET, ...tickets)
      .pexpire(wanted, LEASE_MS)
      .exec();
    await this.restateLimit();
  }

  /** The tickets that are waiting or being played, of any run. */
  async ticketsInQueue(): Promise<Set<string>> {
    return new Set(await this.queue.getRanges(["waiting", "active"], 0, -1));
  }

  async isOffered(): Promise<boolean> {
    return (await this.redis.exists(keys.offered(this.name))) === 1;
  }

  /** Waits a moment for messages. `isAll` says that none is left behind. */
  async receive(): Promise<{ messages: ProgressMessage[]; isAll: boolean }> {
    const key = keys.progress(this.run);
    const first = await this.listener.blpop(key, LISTEN_SECONDS);
    const texts = first ? [first[1], ...((await this.listener.lpop(key, REPORTS_AT_ONCE)) ?? [])] : [];
    return {
      messages: texts.flatMap((text) => parseProgress(text) ?? []),
      isAll: texts.length <= REPORTS_AT_ONCE,
    };
  }

  /** Takes back the run's claims. Whatever this misses expires. */
  async leave(): Promise<void> {
    await Promise.all([
      this.redis.del(keys.wanted(this.run), keys.progress(this.run)),
      this.redis.zrem(keys.limits(this.name), this.claim),
    ]);
  }

  disconnect(): void {
    this.redis.disconnect();
    this.listener.disconnect();
  }

  private get claim(): string {
    return `${this.limit}:${this.run}`;
  }

  // A provider counts all of an agent's episodes, whichever run they are of, so the lowest limit holds for all.
  private async restateLimit(): Promise<void> {
    const { redis, queue } = this;
    const key = keys.limits(this.name);
    const now = Number((await redis.time())[0]) * 1000;
    if (this.limit !== undefined) await redis.zadd(key, now + LEASE_MS, this.claim);
    await redis.zremrangebyscore(key, 0, now);
    const limits = (await redis.zrangebyscore(key, now, "+inf")).map((claim) => Number.parseInt(claim, 10));
    await (limits.length > 0
      ? queue.setGlobalConcurrency(Math.min(...limits))
      : queue.removeGlobalConcurrency());
  }
}
