import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CLI_PATH } from "../src/common/package.js";
import { scoreTrajectory } from "../src/index.js";
import { readLog } from "../src/log/reader.js";
import { loadSuite } from "../src/suite/read-suite.js";
import { LightClient, startServer } from "./http-client.js";
import { type Call, wander } from "./wanderer.js";

const AT_ONCE = 1000;
const [FEW, MANY] = [2000, 20_000];

interface Served {
  call: Call;
  logDir: string;
  residentKilobytes(): number;
}

async function withServer(connections: number, use: (served: Served) => Promise<number>): Promise<number> {
  const logDir = mkdtempSync(join(tmpdir(), "forage-bench-"));
  const { url, child, stop } = await startServer([CLI_PATH, "serve", "--http", "0", "--log-dir", logDir]);
  const client = new LightClient(url, "modern", connections);
  try {
    return await use({
      call: client.call.bind(client),
      logDir,
      residentKilobytes: () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])),
    });
  } finally {
    client.close();
    await stop();
    rmSync(logDir, { recursive: true });
  }
}

async function shareScoredAsAlone({ call, logDir }: Served): Promise<number> {
  const map = loadSuite("quick").maps[0]!;
  const plays = await Promise.all(Array.from({ length: AT_ONCE }, (_, seed) => wander(call, seed, 30)));
  const same = plays.filter(({ episode, moves }) => {
    const logged = readLog(join(logDir, episode.replace(/1$/, "jsonl"))).history!.episodes[0]!;
    return isDeepStrictEqual(logged.score(), scoreTrajectory(map, moves));
  });
  return same.length / AT_ONCE;
}

async function memoryGrowth({ call, residentKilobytes }: Served): Promise<number> {
  let begun = 0;
  const residentAfter = async (sessions: number): Promise<number> => {
    const client = async (): Promise<void> => {
      while (begun < sessions) await wander(call, begun++, 1);
    };
    await Promise.all(Array.from({ length: 64 }, client));
    const kilobytes = residentKilobytes();
    console.error(`After ${sessions} sessions: ${Math.round(kilobytes / 1024)} MB resident`);
    return kilobytes;
  };
  const few = await residentAfter(FEW);
  return (await residentAfter(MANY)) / few;
}

export async function measure(): Promise<
  { what: string; baseline: string; ratio: number; target: string }[]
> {
  return [
    {
      what: "Sessions that get the score that they get alone, with 1,000 playing at once",
      baseline: "all of them",
      ratio: await withServer(AT_ONCE, shareScoredAsAlone),
      target: "at least 1",
    },
    {
      what: "Resident memory after 20,000 sessions over HTTP",
      baseline: "the same server after 2,000",
      ratio: await withServer(64, memoryGrowth),
      target: "at most 1.5",
    },
  ];
}
