import { type FSWatcher, statSync, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findLogs, isLogName, type LogFile } from "./find-logs.js";
import { evaluateEach, joined } from "./from-logs.js";
import type { Evaluation } from "./row.js";

const POLL_MS = 250;
/** Looking at every file takes no more than a tenth of the time, which leaves the machine to the agents. */
const REST_FACTOR = 10;

/** Yields the scores now, and again whenever a log has changed. Only files that changed are read again. */
export async function* watchLogs(paths: readonly string[], signal: AbortSignal): AsyncGenerator<Evaluation> {
  const logs = new WatchedLogs(paths);
  try {
    for (let isFirst = true; ; isFirst = false) {
      const isLast = signal.aborted;
      const started = performance.now();
      if (logs.update(isLast) || isFirst) yield logs.evaluation();
      if (isLast) return;
      const pause = isFirst ? POLL_MS : Math.max(POLL_MS, performance.now() - started);
      await sleep(pause, undefined, { signal }).catch(() => {});
    }
  } finally {
    logs.close();
  }
}

/**
 * Change events say which logs to look at. They are lost on network drives and for folders that do not exist
 * yet, so every file is looked at too: each time while there are few, and now and then when there are many.
 */
class WatchedLogs {
  private known = new Map<string, { stamp: string | undefined; result: Evaluation }>();
  private errors: string[] = [];
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly touched = new Set<string>();
  private nextSweep = 0;

  constructor(private readonly paths: readonly string[]) {}

  /** Returns whether anything changed. */
  update(mustSweep: boolean): boolean {
    const started = performance.now();
    const isSweep = mustSweep || started >= this.nextSweep;
    const count = this.known.size;
    const files = isSweep ? this.listAll() : [...this.touched].map((path) => ({ path, wasNamed: false }));
    this.touched.clear();
    const stamped = files.map((file) => ({ file, stamp: stampOf(file.path) }));
    const changed = stamped.filter(({ file, stamp }) => stamp !== this.known.get(file.path)?.stamp);
    const lookMs = performance.now() - started;

    const present = changed.filter(({ stamp }) => stamp !== undefined);
    for (const [index, result] of evaluateEach(present.map(({ file }) => file)).entries())
      this.known.set(present[index]!.file.path, { stamp: present[index]!.stamp, result });
    for (const { file, stamp } of changed) if (stamp === undefined) this.known.delete(file.path);
    if (isSweep) {
      this.known = new Map(
        files.flatMap(({ path }) => (this.known.has(path) ? [[path, this.known.get(path)!]] : [])),
      );
      this.nextSweep = performance.now() + REST_FACTOR * lookMs;
    }
    return changed.length > 0 || this.known.size !== count;
  }

  evaluation(): Evaluation {
    return joined(
      [...this.known.values()].map(({ result }) => result),
      this.errors,
    );
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
  }

  private listAll(): LogFile[] {
    const { files, folders, errors } = findLogs(this.paths);
    this.errors = errors;
    for (const folder of folders.filter((path) => !this.watchers.has(path))) {
      try {
        const watcher = watch(folder, (_, name) => {
          // Whether a gzipped log counts depends on its plain twin, which only a sweep looks for.
          if (name && isLogName(name) && !name.endsWith(".gz")) this.touched.add(join(folder, name));
        });
        this.watchers.set(
          folder,
          watcher.on("error", () => watcher.close()),
        );
      } catch {
        // The sweeps will do.
      }
    }
    return files;
  }
}

function stampOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && `${stats.size} ${stats.mtimeMs}`;
}
