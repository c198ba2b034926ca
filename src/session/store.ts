import { existsSync } from "node:fs";
import { causeOf, InputError, JobError } from "../common/errors.js";
import { PRODUCT_VERSION } from "../common/package.js";
import { printable } from "../common/text.js";
import type { Condition } from "../conditions/condition.js";
import { isSessionName, logPath } from "../log/location.js";
import { InUseError, lock } from "../log/lock.js";
import { type ReadLog, readLog } from "../log/reader.js";
import { type HeaderRecord, LOG_FORMAT } from "../log/records.js";
import { historyToServe } from "../log/rolling-history.js";
import { LogWriter } from "../log/writer.js";
import { METRIC_VERSION } from "../metric/judge.js";
import { GENERATOR_VERSION } from "../suite/fresh.js";
import { FRESH } from "../suite/read-suite.js";
import { FirstAnswers } from "./first-answers.js";
import { newSessionId } from "./handles.js";
import { Session } from "./session.js";
import type { Setup } from "./setup.js";
import { TrainerSession } from "./trainer.js";
import { WORDING_VERSION } from "./wording.js";

const MAX_OPEN_FILES = 128;

/** How much stays in memory. The session in use always does, whatever its size. */
export interface Capacity {
  sessions: number;
  bytes: number;
}

const CAPACITY: Capacity = { sessions: 1536, bytes: 512 * 1024 * 1024 };

interface Held {
  session: Session;
  unlock: () => void;
  usedAt: number;
  bytes: number;
}

/** The sessions of one log folder. The log is the only state, so any of them can leave memory at any time. */
export class SessionStore {
  /** Both from least to most recently used. */
  private readonly held = new Map<string, Held>();
  private readonly writing = new Set<Session>();
  private latest: Held | undefined;
  private bytes = 0;

  constructor(
    readonly logDir: string,
    /** What new sessions are made from. Without it, only sessions that exist can be played. */
    readonly setup?: Setup,
    private readonly capacity: Capacity = CAPACITY,
  ) {}

  has(name: string): boolean {
    return this.isInMemory(name) || (isSessionName(name) && existsSync(logPath(this.logDir, name)));
  }

  isInMemory(name: string): boolean {
    return this.held.has(name);
  }

  conditionOf(name: string): Condition | undefined {
    return this.has(name) ? this.take(name, undefined)?.condition : undefined;
  }

  /** The session of this name, if there is one. It keeps the conditions in its log. */
  find(name: string): Session | undefined {
    return this.has(name) ? this.take(name, undefined) : undefined;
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
    this.bytes -= entry.bytes;
    if (entry === this.latest) this.latest = undefined;
    entry.session.writer.close();
    entry.unlock();
  }

  /** Releases the sessions that have had no call for so long. */
  releaseIdle(milliseconds: number): void {
    const since = performance.now() - milliseconds;
    for (const [name, { usedAt }] of this.held) {
      if (usedAt > since) break;
      this.release(name);
    }
  }

  close(): void {
    for (const name of this.held.keys()) this.release(name);
  }

  private take(name: string, begin: (() => HeaderRecord) | undefined): Session | undefined {
    const entry = this.held.get(name) ?? this.load(name, begin);
    if (!entry) return undefined;
    entry.usedAt = performance.now();
    if (entry !== this.latest) this.turnTo(name, entry);
    return entry.session;
  }

  private turnTo(name: string, entry: Held): void {
    // Only the session that was in use can have grown.
    if (this.latest) {
      const bytes = roughBytes(this.latest.session);
      this.bytes += bytes - this.latest.bytes;
      this.latest.bytes = bytes;
    }
    this.latest = entry;
    this.held.delete(name);
    this.held.set(name, entry);
    for (const oldest of this.held.keys()) {
      if (oldest === name || (this.held.size <= this.capacity.sessions && this.bytes <= this.capacity.bytes))
        break;
      this.release(oldest);
    }
    this.writing.delete(entry.session);
    this.writing.add(entry.session);
    if (this.writing.size > MAX_OPEN_FILES) {
      const oldest = this.writing.values().next().value!;
      this.writing.delete(oldest);
      oldest.writer.close();
    }
  }

  private load(name: string, begin: (() => HeaderRecord) | undefined): Held | undefined {
    const path = logPath(this.logDir, name);
    if (!existsSync(path) && existsSync(`${path}.gz`)) {
      throw new JobError(`The log of the session "${name}" is gzipped. It must be unzipped to go on.`);
    }
    const unlock = this.lock(name);
    try {
      const answers = new FirstAnswers(path);
      const log: ReadLog = existsSync(path)
        ? readLog(
            path,
            ({ key, repeat, reply, refused }) => {
              if (key !== undefined && !repeat) answers.set(key, { reply, refused });
            },
            historyToServe,
          )
        : { history: undefined, records: 0, tornFrom: undefined };
      const history = log.history ?? (begin && historyToServe(begin()));
      if (history && history.header.session !== name) {
        throw new InputError(
          `${path} holds the session "${history.header.session}". Rename the file to match.`,
        );
      }
      if (history) {
        const Kind = history.header.condition.trainer ? TrainerSession : Session;
        const session = new Kind(history, new LogWriter(path, log), answers, this.setup);
        return { session, unlock, usedAt: 0, bytes: 0 };
      }
    } catch (error) {
      unlock();
      throw error instanceof InputError ? new DamagedLogError(name, error) : error;
    }
    unlock();
    return undefined;
  }
}

/** A generous guess at a session's memory. An open episode keeps what its steps have shown, an ended one does not. */
function roughBytes({ history, answers }: Session): number {
  let bytes = answers.bytes;
  for (const { board, actions, isOpen } of history.episodes) {
    bytes +=
      2048 + 512 * board.taskCount + 2 * board.width * board.height + (isOpen ? 256 : 12) * actions.length;
  }
  return bytes;
}

/** What is wrong with a log can tell of its map, so an agent gets the message and only a person the cause. */
class DamagedLogError extends JobError {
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
    versions: {
      product: PRODUCT_VERSION,
      metric: METRIC_VERSION,
      wording: WORDING_VERSION,
      generator: setup.condition.suite === FRESH ? GENERATOR_VERSION : undefined,
    },
    agent: setup.agent ?? (client?.slice(0, 200) || "unknown"),
    agent_settings: setup.agent_settings,
    file_names: setup.file_names,
    condition: setup.condition,
    suite: setup.suite,
    seed: setup.seed ?? newSessionId(),
    replicate: setup.replicate ?? 0,
    player: setup.player,
    run: setup.run,
  };
}
