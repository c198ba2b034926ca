import { hostname } from "node:os";
import type { Redis } from "ioredis";
import * as z from "zod";
import { tokensIn } from "../../log/cost.js";
import type { Spending } from "../../log/records.js";
import { newSessionId } from "../../session/handles.js";
import { type EpisodeFiles, NO_FILES } from "./episode-files.js";
import { HEARTBEAT_MS, keys, LEASE_MS } from "./names.js";

const count = z.number().min(0);
/** A file from one character on. */
const PATCH = z.object({ from: count, text: z.string() });
const PROGRESS_MESSAGE = z.object({
  ticket: z.string(),
  worker: z.string(),
  /** A server that restarts from an old snapshot can hand one ticket out twice. This tells the two apart. */
  delivery: z.string(),
  log: PATCH,
  transcript: PATCH,
  /** In this delivery so far, so that a message which is lost or doubled miscounts nothing. */
  tokens: count,
  dollars: count.optional(),
  /** In the last message, which holds the files whole. Without it, the episode is under way. */
  outcome: z
    .discriminatedUnion("type", [
      z.object({ type: z.literal("ended") }),
      z.object({ type: z.literal("handed_back") }),
      z.object({ type: z.literal("failed"), message: z.string(), isInput: z.boolean() }),
    ])
    .optional(),
});

/** What a worker tells a run of one job. */
export type ProgressMessage = z.output<typeof PROGRESS_MESSAGE>;
export type JobResult = NonNullable<ProgressMessage["outcome"]>;
type Patches = Pick<ProgressMessage, "log" | "transcript">;

export function parseProgress(text: string): ProgressMessage | undefined {
  try {
    return PROGRESS_MESSAGE.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** What the other side needs, if it has `known`, to have `files`. */
export function patchesFor(files: EpisodeFiles, known: EpisodeFiles = NO_FILES): Patches {
  const patch = (name: keyof EpisodeFiles): Patches["log"] => {
    const from = files[name].startsWith(known[name]) ? known[name].length : 0;
    return { from, text: files[name].slice(from) };
  };
  return { log: patch("log"), transcript: patch("transcript") };
}

/** Undefined when a message before this one was lost. Both files move on or neither, so they stay in step. */
export function patched(known: EpisodeFiles, patches: Patches): EpisodeFiles | undefined {
  const apply = (name: keyof EpisodeFiles): string | undefined => {
    const { from, text } = patches[name];
    return from === 0 ? text : from === known[name].length ? known[name] + text : undefined;
  };
  const [log, transcript] = [apply("log"), apply("transcript")];
  return log === undefined || transcript === undefined ? undefined : { log, transcript };
}

/** Long enough for a run whose machine has slept through the night. */
const KEEP_PROGRESS_SECONDS = 24 * 3600;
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
  private dollars = 0;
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

  /** Tells of it at once, so that a budget is not overrun by much. */
  spend(spent: Spending): void {
    this.tokens += tokensIn(spent);
    this.dollars += spent.cost_usd ?? 0;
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
      // The next message starts afresh. If none gets through, the heartbeat ends the job.
      this.sent = NO_FILES;
    }
    this.isSending = false;
  }

  private async send(
    files: EpisodeFiles,
    known: EpisodeFiles,
    outcome?: JobResult,
  ): Promise<{ isRunAlive: boolean; isWanted: boolean }> {
    const { redis, run, ticket, delivery, tokens, dollars } = this;
    const message: ProgressMessage = {
      ticket,
      worker: WORKER,
      delivery,
      ...patchesFor(files, known),
      tokens,
      dollars,
      outcome,
    };
    const replies = await redis
      .pipeline()
      .exists(keys.wanted(run))
      .sismember(keys.wanted(run), ticket)
      .rpush(keys.progress(run), JSON.stringify(message))
      .expire(keys.progress(run), KEEP_PROGRESS_SECONDS)
      .exec();
    const [alive, wanted] = replies!.map(([error, reply]) => {
      if (error) throw error;
      return reply;
    });
    return { isRunAlive: alive === 1, isWanted: wanted === 1 };
  }
}
