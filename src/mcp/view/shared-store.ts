import { statSync } from "node:fs";
import type { History } from "../../log/history.js";
import { logPath } from "../../log/location.js";
import { InUseError } from "../../log/lock.js";
import type { Session } from "../../session/session.js";
import { SessionStore } from "../../session/store.js";

/** Another server holds a lock for one call. A longer wait means a process that does not share. */
const PATIENCE_MS = 5000;

/**
 * Sessions that several processes take turns at: a desktop client may start the server twice, and send the
 * model's calls to one and the view's to the other. A lock is held for one call, and a session stays in
 * memory for as long as nobody else has written to its log.
 */
export class SharedStore extends SessionStore {
  private readonly unlocks = new Map<string, () => void>();
  /** The version of each log that memory agrees with. */
  private readonly versions = new Map<string, string | undefined>();

  /** Changes with every write to a session's log. Undefined when there is none to be had. */
  versionOf(name: string): string | undefined {
    try {
      const { size, mtimeMs } = statSync(logPath(this.logDir, name));
      return `${size}-${mtimeMs}`;
    } catch {
      return undefined;
    }
  }

  /** Reads a session without its lock, so that watching it can never hold up a move. */
  peek(name: string): { history: History; version: string } | undefined {
    // Under the lock, memory already holds whatever this call has written.
    const version = this.unlocks.has(name) ? this.versionOf(name) : this.refresh(name);
    const session = version === undefined ? undefined : super.find(name);
    return session && { history: session.history, version: version! };
  }

  /** Runs one call, and then gives up the locks that it took. */
  takeTurn<Result>(call: () => Result): Result {
    try {
      return call();
    } finally {
      for (const [name, unlock] of this.unlocks) {
        this.versions.set(name, this.versionOf(name));
        unlock();
      }
      this.unlocks.clear();
    }
  }

  override find(name: string): Session | undefined {
    if (this.versionOf(name) === undefined) return undefined;
    this.claim(name);
    return super.find(name);
  }

  override open(name: string, client?: string, player?: "human"): Session {
    this.claim(name);
    return super.open(name, client, player);
  }

  override release(name: string): void {
    this.versions.delete(name);
    super.release(name);
  }

  protected override lock(): () => void {
    return () => {};
  }

  private claim(name: string): void {
    const deadline = performance.now() + PATIENCE_MS;
    while (!this.unlocks.has(name)) {
      try {
        this.unlocks.set(name, super.lock(name));
      } catch (error) {
        if (!(error instanceof InUseError) || performance.now() > deadline) throw error;
        continue;
      }
      this.refresh(name);
    }
  }

  // The version is taken before the log is read, so a write in between only causes one more reading.
  private refresh(name: string): string | undefined {
    const version = this.versionOf(name);
    if (version !== this.versions.get(name)) this.release(name);
    if (version !== undefined) this.versions.set(name, version);
    return version;
  }
}
