import { setTimeout as sleep } from "node:timers/promises";
import { JobError } from "../../common/errors.js";
import type { Channel } from "./channel.js";
import type { JobMessage } from "./job-message.js";
import { HEARTBEAT_MS } from "./names.js";
import type { QueueServer } from "./queue-server.js";
import type { RemoteJob, RemoteResult } from "./remote-job.js";

/** How long a job may be silent. The queue keeps a dead worker's job until another worker is free to drop it. */
const BEATS_UNTIL_LOST = { inQueue: 7, outOfQueue: 3 };
const BEATS_UNTIL_UNOFFERED = 2;
const BEATS_UNTIL_GIVING_UP = 60;
/** How long a worker has to send what it has, once the run is stopping. */
const LAST_WORDS_MS = 5000;

/** Sends jobs down a channel, brings them their messages, and notices those that have gone missing. */
export class JobTracker {
  private readonly remoteJobs = new Map<string, { remoteJob: RemoteJob; isWanted: boolean }>();
  /** Counted in beats, not read from a clock, so that a machine that has slept blames nobody. */
  private readonly watchdog = setInterval(() => this.watch(), HEARTBEAT_MS);
  private beatsOutOfReach = 0;
  private beatsUnoffered = 0;
  private failure: JobError | undefined;
  private isClosed = false;
  /** The limit must stand before the first job goes out. */
  private readonly ready: Promise<void>;

  constructor(
    private readonly server: QueueServer,
    private readonly channel: Channel,
    private readonly onUnoffered: () => void,
  ) {
    this.ready = channel.renew([]);
    this.ready.then(() => this.listen()).catch((error) => this.fail(server.explain(error)));
  }

  /** Resolves soon after `signal` aborts, whatever the server does. */
  async send(
    remoteJob: RemoteJob,
    message: JobMessage,
    isUrgent: boolean,
    signal: AbortSignal,
  ): Promise<RemoteResult> {
    if (this.failure) throw this.failure;
    if (signal.aborted) return "unstarted";
    const entry = { remoteJob, isWanted: true };
    const withdraw = (): void => {
      entry.isWanted = false;
      // If this does not get through, the run's lease ends the job.
      this.channel.withdraw(remoteJob.ticket).catch(() => {});
      setTimeout(() => remoteJob.abandon(), remoteJob.worker === undefined ? 0 : LAST_WORDS_MS).unref();
    };
    this.remoteJobs.set(remoteJob.ticket, entry);
    signal.addEventListener("abort", withdraw);
    const post = async (): Promise<void> => {
      await this.ready;
      if (entry.isWanted) await this.channel.send(remoteJob.ticket, message, isUrgent);
      remoteJob.isSent = true;
    };
    post().catch((error) => this.fail(this.server.explain(error)));
    try {
      return await remoteJob.result;
    } finally {
      signal.removeEventListener("abort", withdraw);
      this.remoteJobs.delete(remoteJob.ticket);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.watchdog);
    await Promise.race([
      this.channel.leave().catch(() => {}),
      sleep(HEARTBEAT_MS, undefined, { ref: false }),
    ]);
    this.channel.disconnect();
  }

  private async listen(): Promise<void> {
    let checkedAt = performance.now();
    while (!this.isClosed) {
      const { messages, isAll } = await this.channel.receive();
      this.beatsOutOfReach = 0;
      for (const message of messages) this.remoteJobs.get(message.ticket)?.remoteJob.hear(message);
      if (this.isClosed || performance.now() - checkedAt < HEARTBEAT_MS) continue;
      await this.channel.renew(
        [...this.remoteJobs].flatMap(([ticket, { isWanted }]) => (isWanted ? [ticket] : [])),
      );
      // While messages are waiting, silence means nothing.
      if (isAll) await this.lookForMissing();
      checkedAt = performance.now();
    }
  }

  private async lookForMissing(): Promise<void> {
    const [inQueue, isOffered] = await Promise.all([this.channel.ticketsInQueue(), this.channel.isOffered()]);
    for (const [ticket, { remoteJob }] of this.remoteJobs) {
      const isWaiting = remoteJob.worker === undefined && (!remoteJob.isSent || inQueue.has(ticket));
      remoteJob.beatsMissing = isWaiting ? 0 : remoteJob.beatsMissing + 1;
      if (remoteJob.beatsMissing >= BEATS_UNTIL_LOST[inQueue.has(ticket) ? "inQueue" : "outOfQueue"])
        remoteJob.abandon();
    }
    this.beatsUnoffered = isOffered ? 0 : this.beatsUnoffered + 1;
    if (this.beatsUnoffered === BEATS_UNTIL_UNOFFERED) this.onUnoffered();
  }

  private watch(): void {
    if (++this.beatsOutOfReach === BEATS_UNTIL_GIVING_UP) this.fail("it has been out of reach for a minute");
  }

  private fail(cause: string): void {
    this.failure ??= new JobError(
      `The queue at ${this.server.shown} cannot be used: ${cause}. Fix that, and the same command goes on from here.`,
    );
    for (const { remoteJob } of this.remoteJobs.values()) remoteJob.fail(this.failure);
  }
}
