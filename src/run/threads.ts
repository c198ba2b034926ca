import { pathToFileURL } from "node:url";
import { BroadcastChannel } from "node:worker_threads";
import { Tinypool } from "tinypool";
import { InputError, JobError } from "../common/errors.js";
import { packagePath } from "../common/package.js";
import type { Executor } from "./executor.js";
import type { ThreadResult, ThreadTask } from "./thread.js";

/** Plays on worker threads, which suits baselines: they never wait, and spend no tokens. */
export function threadExecutor(logDir: string, threads: number): Executor {
  const filename = pathToFileURL(packagePath("dist", "run-thread.js")).href;
  const pool = new Tinypool({ filename, minThreads: threads, maxThreads: threads });
  const stop = new BroadcastChannel(logDir);
  const stopped = new Uint8Array(new SharedArrayBuffer(1));
  const askToStop = (): void => {
    Atomics.store(stopped, 0, 1);
    stop.postMessage("stop");
  };
  return {
    // A second job for each thread waits in line, so that none is idle while this one takes in a result.
    width: threads * 2,
    async play(job, signal) {
      signal.addEventListener("abort", askToStop);
      const result: ThreadResult = await pool.run({ job, logDir, stopped } satisfies ThreadTask);
      if ("ending" in result) return result.ending;
      throw new (result.isInput ? InputError : JobError)(result.message);
    },
    async close() {
      stop.close();
      await pool.destroy();
    },
  };
}
