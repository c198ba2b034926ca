import { hostname } from "node:os";
import type { Redis } from "ioredis";
import { newSessionId } from "../../session/handles.js";
import { type EpisodeFiles, NO_FILES } from "./episode-files.js";
import { HEARTBEAT_MS, keys, LEASE_MS } from "./names.js";
import { type JobResult, type ProgressMessage, patchesFor } from "./progress-message.js";

/** Long enough for a run whose machine has slept through the night. */
const KEEP_REPORTS_SECONDS = 24 * 3600;
const WORKER = `${hostname()}/${process.pid}`;

/** Keeps a run up to date with one job, and finds out when the run no longer wants it. */
export class ProgressSender {
  private readonly dropped = new AbortController();
  /** Aborts when the run has withdrawn the job, or has not been heard from for too long. */
  readonly unwanted = this.dropped.signal;
  private readonly heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS);
  private readonly delivery = newSessionId();
  private beatsUnwanted = 0;
  private sent = NO_FILES;
  private tokens = 0;
  private isSending = false;
  private isFinished = false;

  constructor(
    private readonly redis: Redis,
    private readonly run: string,
    private readonly ticket: string,
    private readonly files: () => EpisodeFiles,
  ) {
    void this.progress();
  }

  /** Tells of it at once, so that a token budget is not overrun by much. */
  spend(tokens: number): void {
    this.tokens += tokens;
    // By then the turn's calls are in the log too.
    setImmediate(() => this.progress());
  }

  async finish(outcome: JobResult): Promise<void> {
    clearInterval(this.heartbeat);
    this.isFinished = true;
    await this.send(this.files(), NO_FILES, outcome);
  }

  private beat(): void {
    // A server that has just restarted knows of no run, so only a long silence counts.
    if (++this.beatsUnwanted > LEASE_MS / HEARTBEAT_MS) this.dropped.abort();
    void this.progress();
  }

  private async progress(): Promise<void> {
    if (this.isSending || this.isFinished) return;
    this.isSending = true;
    try {
      const files = this.files();
      const { isRunAlive, isWanted } = await this.send(files, this.sent);
      this.sent = isRunAlive ? files : NO_FILES;
      if (isWanted) this.beatsUnwanted = 0;
      else if (isRunAlive) this.dropped.abort();
    } catch {
      // The next report starts afresh. If none gets through, the heartbeat ends the job.
      this.sent = NO_FILES;
    }
    this.isSending = false;
  }

  private async send(
    files: EpisodeFiles,
    known: EpisodeFiles,
    outcome?: JobResult,
  ): Promise<{ isRunAlive: boolean; isWanted: boolean }> {
    const { redis, run, ticket, delivery, tokens } = this;
    const report: ProgressMessage = {
      ticket,
      worker: WORKER,
      delivery,
      ...patchesFor(files, known),
      tokens,
      outcome,
    };
    const replies = await redis
      .pipeline()
      .exists(keys.wanted(run))
      .sismember(keys.wanted(run), ticket)
      .rpush(keys.reports(run), JSON.stringify(report))
      .expire(keys.reports(run), KEEP_REPORTS_SECONDS)
      .exec();
    const [alive, wanted] = replies!.map(([error, reply]) => {
      if (error) throw error;
      return reply;
    });
    return { isRunAlive: alive === 1, isWanted: wanted === 1 };
  }
}
