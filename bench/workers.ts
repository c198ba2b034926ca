import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { CLI_PATH } from "../src/common/package.js";
import { startMockModel } from "../tests/support/mock-model.js";
import { REDIS, startRedis } from "../tests/support/redis.js";

const TURN_MS = 100;
const AGENT = ["--agent", "model:compatible/mock"];
/** Enough that the second or two which a run takes to start does not decide the ratio. */
const EPISODES = 100;
/** Every episode takes ten turns, so that no worker is left with a long one at the end. */
const MAP = {
  format: "forage-map/1",
  id: "corridor",
  rows: [".".repeat(11)],
  start: [0, 0],
  goal: "G",
  tasks: { G: { at: [10, 0] } },
};

/** Resolves, once the worker is ready for jobs, to the way to stop it. */
async function startWorker(queueUrl: string, modelUrl: string): Promise<() => Promise<unknown>> {
  const child = spawn(process.execPath, [
    CLI_PATH,
    "worker",
    "--queue",
    queueUrl,
    ...AGENT,
    "--base-url",
    modelUrl,
  ]);
  const closed = once(child, "close");
  await once(child.stderr, "data");
  return () => {
    child.kill();
    return closed;
  };
}

/** The seconds that the whole `forage run` takes. */
async function timeRun(workers: number): Promise<number> {
  const [redis, model] = await Promise.all([startRedis(), startMockModel({ delayMs: TURN_MS })]);
  const stops = await Promise.all(Array.from({ length: workers }, () => startWorker(redis.url, model.url)));
  const out = mkdtempSync(join(tmpdir(), "forage-bench-"));
  try {
    const suite = join(out, "corridor.json");
    writeFileSync(suite, JSON.stringify(MAP));
    const episodes = ["--suite", suite, "--repeats", String(EPISODES)];
    const start = performance.now();
    const args = [CLI_PATH, "run", ...AGENT, ...episodes, "--queue", redis.url, "--out", out];
    await promisify(execFile)(process.execPath, args, { timeout: 900_000 });
    const seconds = (performance.now() - start) / 1000;
    console.error(`Workers: ${workers}, turns: ${model.requests.length}, seconds: ${seconds.toFixed(1)}`);
    return seconds;
  } finally {
    await Promise.all(stops.map((stop) => stop()));
    await Promise.all([redis.stop(), model.close()]);
    rmSync(out, { recursive: true });
  }
}

export async function measure(): Promise<
  { what: string; baseline: string; ratio: number; target: string }[]
> {
  if (!REDIS) {
    console.error("The workers' benchmark is skipped: neither redis-server nor valkey-server is on PATH.");
    return [];
  }
  return [
    {
      what: `Speed of a run on four workers, with a mock model that takes ${TURN_MS} ms a turn`,
      baseline: "the same run on one worker",
      ratio: (await timeRun(1)) / (await timeRun(4)),
      target: "at least 3.5",
    },
  ];
}
