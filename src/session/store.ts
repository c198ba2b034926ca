import { existsSync } from "node:fs";
import { causeOf, InputError, JobError } from "../common/errors.js";
import { PRODUCT_VERSION } from "../common/package.js";
import { printable } from "../common/text.js";
import { History } from "../log/history.js";
import { isSessionName, logPath } from "../log/location.js";
import { InUseError, lock } from "../log/lock.js";
import { type ReadLog, readLog } from "../log/reader.js";
import { type HeaderRecord, LOG_FORMAT } from "../log/records.js";
import { LogWriter } from "../log/writer.js";
import { METRIC_VERSION } from "../metric/judge.js";
import { newSessionId } from "./handles.js";
import { type Answer, Session } from "./session.js";
import type { Setup } from "./setup.js";
import { WORDING_VERSION } from "./wording.js";

const MAX_SESSIONS_IN_MEMORY = 1280;
const MAX_OPEN_FILES = 128;

/** The sessions of one log folder. The log is the only state, so any of them can leave memory at any time. */
export class SessionStore {
  /** Both from least to most recently used. */
  private readonly held = new Map<string, { session: Session; unlock: () => void }>();
  private readonly writing = new Set<Session>();

  constructor(
    readonly logDir: string,
    /** What new sessions are made from. Without it, only sessions that exist can be played. */
    readonly setup?: Setup,
  ) {}

  /** The session of this name, if there is one. It keeps the conditions in its log. */
  find(name: string): Session | undefined {
    const known = this.held.has(name) || (isSessionName(name) && existsSync(logPath(this.logDir, name)));
    return known ? this.take(name, undefined) : undefined;
  }

  /** Resumes the session of this name, or begins it. `client` names the agent unless the setup does. */
  open(name: string, client?: string, player = this.setup?.player): Session {
    const { setup } = this;
    const session = this.take(name, setup && (() => newHeader(name, { ...setup, player }, client)));
    if (!session) throw new InputError(`There is no session "${name}" in ${printable(this.logDir)}.`);
    return session;
  }

  /** Takes the right to write a session's log for as long as the session is in memory. */
  protected lock(name: string): () => void {
    return lockLog(logPath(this.logDir, name), name);
  }

  /** Gives up a session's memory, file and lock. Its next call reads it from its log. */
  release(name: string): void {
    const entry = this.held.get(name);
    if (!entry) return;
    this.held.delete(name);
    this.writing.delete(entry.session);
    entry.session.writer.rest();
    entry.unlock();
  }

  close(): void {
    for (const name of [...this.held.keys()]) this.release(name);
  }

  private take(name: string, begin: (() => HeaderRecord) | undefined): Session | undefined {
    const entry = this.held.get(name) ?? this.load(name, begin);
    if (!entry) return undefined;
    this.held.delete(name);
    this.held.set(name, entry);
    this.writing.delete(entry.session);
    this.writing.add(entry.session);
    if (this.held.size > MAX_SESSIONS_IN_MEMORY) this.release(this.held.keys().next().value!);
    if (this.writing.size > MAX_OPEN_FILES) {
      const oldest = this.writing.values().next().value!;
      this.writing.delete(oldest);
      oldest.writer.rest();
    }
    return entry.session;
  }

  private load(
    name: string,
    begin: (() => HeaderRecord) | undefined,
  ): { session: Session; unlock: () => void } | undefined {
    const path = logPath(this.logDir, name);
    const unlock = this.lock(name);
    try {
      const answers = new Map<string, Answer>();
      const log: ReadLog = existsSync(path)
        ? readLog(path, ({ key, repeat, reply, refused }) => {
            if (key !== undefined && !repeat) answers.set(key, { reply, refused });
          })
        : { history: undefined, records: 0, tornFrom: undefined };
      const history = log.history ?? (begin && new History(begin()));
      if (history && history.header.session !== name) {
        throw new InputError(
          `${path} holds the session "${history.header.session}". Rename the file to match.`,
        );
      }
      if (history)
        return { session: new Session(history, new LogWriter(path, log), answers, this.setup), unlock };
    } catch (error) {
      unlock();
      throw error instanceof InputError ? new DamagedLogError(name, error) : error;
    }
    unlock();
    return undefined;
  }
}

/** What is wrong with a log can tell of its map, so an agent gets the message and only a person the cause. */
export class DamagedLogError extends JobError {
  constructor(name: string, cause: InputError) {
    super(`The log of the session "${name}" cannot be read. Ask the user to run "forage evaluate" on it.`, {
      cause,
    });
  }
}

function lockLog(path: string, name: string): () => void {
  try {
    return lock(path, `The session "${name}"`);
  } catch (error) {
    throw error instanceof InUseError ? error : new JobError(`The log cannot be written: ${causeOf(error)}.`);
  }
}

function newHeader(session: string, setup: Setup, client: string | undefined): HeaderRecord {
  return {
    type: "header",
    format: LOG_FORMAT,
    session,
    time: new Date().toISOString(),
    versions: { product: PRODUCT_VERSION, metric: METRIC_VERSION, wording: WORDING_VERSION },
    agent: setup.agent ?? (client?.slice(0, 200) || "unknown"),
    agent_settings: setup.agent_settings,
    condition: setup.condition,
    suite: setup.suite,
    seed: setup.seed ?? newSessionId(),
    replicate: setup.replicate ?? 0,
    player: setup.player,
    run: setup.run,
  };
}
