import { InputError, JobError } from "../../common/errors.js";
import type { LoggedEnding } from "../../log/endings.js";
import type { Episode } from "../../log/episode.js";
import { newSessionId } from "../../session/handles.js";
import type { Job, SpendListener } from "../job.js";
import { acceptFiles, type EpisodeFiles, NO_FILES } from "./episode-files.js";
import { type ProgressMessage, patched } from "./progress.js";

/** Saving checks the whole log, so an episode under way is saved no more often than this. */
const SAVE_EVERY_MS = 2000;

/** How a remote job ended: with the episode's ending, before a worker began it, or half way. */
export type RemoteResult = LoggedEnding | "unstarted" | "handed_back" | "lost";

/** One trip of a job to a worker, and what has been heard of it. */
export class RemoteJob {
  readonly ticket = `t${newSessionId()}`;
  readonly result: Promise<RemoteResult>;
  /** Whether the server has taken the message, and who has begun it. */
  isSent = false;
  worker: string | undefined;
  /** Heartbeats of the run since the job was last seen waiting, or last heard of. */
  beatsMissing = 0;
  private resolve!: (result: RemoteResult) => void;
  private reject!: (error: unknown) => void;
  private isOver = false;
  private files = NO_FILES;
  private saved = { files: NO_FILES, at: Number.NEGATIVE_INFINITY };
  /** What each delivery has spent. The first to be heard is the one that is followed. */
  private readonly spent = new Map<string, { tokens: number; dollars: number }>();

  constructor(
    private readonly job: Job,
    private readonly logDir: string,
    private readonly onSpend: SpendListener,
  ) {
    this.result = new Promise((resolve, reject) => {
      [this.resolve, this.reject] = [resolve, reject];
    });
  }

  /** Of two results the first counts, so whatever comes after the end is ignored. */
  hear(message: ProgressMessage): void {
    this.attempt(() => {
      const { outcome, delivery } = message;
      this.count(message);
      if (delivery !== this.spent.keys().next().value && outcome?.type !== "ended") return undefined;
      this.worker = message.worker;
      this.beatsMissing = 0;
      this.files = patched(this.files, message) ?? this.files;
      if (!outcome) {
        if (performance.now() - this.saved.at > SAVE_EVERY_MS) this.saveIfChanged();
        return undefined;
      }
      const ending = this.save()?.ending;
      if (outcome.type === "failed") {
        throw new (outcome.isInput ? InputError : JobError)(
          `On the worker ${this.worker}: ${outcome.message}`,
        );
      }
      if (outcome.type === "handed_back") return "handed_back";
      if (!ending) throw this.unusable("its episode has no end.");
      return ending.suspects_setup
        ? { ...ending, detail: `On the worker ${this.worker}: ${ending.detail}` }
        : ending;
    });
  }

  /** Stops waiting, and keeps what has been heard. */
  abandon(): void {
    this.attempt(() => {
      this.saveIfChanged();
      return this.worker === undefined ? "unstarted" : "lost";
    });
  }

  fail(error: unknown): void {
    this.attempt(() => {
      this.saveIfChanged();
      throw error;
    });
  }

  private count({ delivery, tokens, dollars = 0 }: ProgressMessage): void {
    const counted = this.spent.get(delivery) ?? { tokens: 0, dollars: 0 };
    const isNews = tokens > counted.tokens || dollars > counted.dollars;
    this.spent.set(delivery, isNews ? { tokens, dollars } : counted);
    if (isNews) this.onSpend({ input_tokens: tokens - counted.tokens, cost_usd: dollars - counted.dollars });
  }

  private attempt(step: () => RemoteResult | undefined): void {
    if (this.isOver) return;
    try {
      const result = step();
      this.isOver = result !== undefined;
      if (result !== undefined) this.resolve(result);
    } catch (error) {
      this.isOver = true;
      this.reject(error);
    }
  }

  private saveIfChanged(): void {
    if (!isSame(this.files, this.saved.files)) this.save();
  }

  private save(): Episode | undefined {
    this.saved = { files: this.files, at: performance.now() };
    try {
      return acceptFiles(this.logDir, this.job, this.files);
    } catch (error) {
      throw error instanceof InputError ? this.unusable(error.message) : error;
    }
  }

  private unusable(why: string): JobError {
    return new JobError(
      `The worker ${this.worker} sent a log for ${this.job.map.id} that cannot be used: ${why} Stop that worker, and run this again.`,
    );
  }
}

function isSame(a: EpisodeFiles, b: EpisodeFiles): boolean {
  return a.log === b.log && a.transcript === b.transcript;
}
