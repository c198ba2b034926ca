import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI_PATH } from "../src/common/package.js";
import {
  benchPath,
  inScratch,
  type Measurement,
  mediansOf,
  ratioOf,
  timeForage,
  timeProcess,
} from "./support.js";

const AGENTS = ["careful=baseline:frontier_revisit", "sloppy=baseline:noisy:0.3:0.3"];
const WATCHED_COPIES = 14;
const NEW_EPISODES = 7;

/** A real run of 5,000 episodes, a log each. */
export function measure(): Promise<Measurement[]> {
  return inScratch(async (dir) => {
    const folder = join(dir, "run");
    const run = timeForage(
      "run",
      ...AGENTS.flatMap((agent) => ["--agent", agent]),
      "--suite",
      "standard",
      "--repeats",
      "10",
      "--out",
      folder,
    );
    await run();
    const commands = {
      "`evaluate`": timeForage("evaluate", folder),
      "a resume with nothing to do": run,
      "`compare`": timeForage("compare", `${folder}:agent=careful`, `${folder}:agent=sloppy`),
      "`report`": timeForage("report", folder, "--out", join(dir, "report.html")),
    };
    const parsing = async (): Promise<number> =>
      (await timeProcess(process.execPath, [benchPath("parse-lines.mjs"), join(folder, "logs")])).seconds;
    const [bare, ...ours] = await mediansOf(5, parsing, ...Object.values(commands));
    return [
      ...Object.keys(commands).map((name, index) =>
        ratioOf(
          `time of ${name} on a run of 5,000 logs`,
          ours[index]!,
          "`JSON.parse` of their lines",
          bare!,
          index === 0 ? "at most 1.5" : undefined,
        ),
      ),
      await watching(join(folder, "logs"), join(dir, "watched")),
    ];
  });
}

/** The slowest of some new episodes, the first of them straight after the first table. */
async function watching(logs: string, folder: string): Promise<Measurement> {
  const texts = readdirSync(logs).map((name) => readFileSync(join(logs, name), "utf8"));
  const write = (text: string, name: string, copy: number): void =>
    writeFileSync(
      join(folder, `${name}.jsonl`),
      text.replace(/"session":"\w+"/, `"session":"${name}"`).replace('"agent":"', `"agent":"${copy}-`),
    );
  mkdirSync(folder);
  for (let copy = 0; copy < WATCHED_COPIES; copy++)
    for (const [index, text] of texts.entries()) write(text, `${copy}-${index}`, copy);

  const child = spawn(process.execPath, [CLI_PATH, "evaluate", folder, "--watch"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const secondsToTable = async (): Promise<number> => {
    const started = performance.now();
    await once(child.stdout, "data");
    return (performance.now() - started) / 1000;
  };
  try {
    const first = await secondsToTable();
    const waits: number[] = [];
    for (let index = 0; index < NEW_EPISODES; index++) {
      await sleep(100 + index * 400);
      write(texts[index]!, `new-${index}`, 0);
      waits.push(await secondsToTable());
    }
    const count = (texts.length * WATCHED_COPIES).toLocaleString("en");
    return ratioOf(
      `time for a new episode to show under \`--watch\` on ${count} logs`,
      Math.max(...waits),
      "the first read",
      first,
      "at most 0.1",
    );
  } finally {
    child.kill("SIGKILL");
  }
}
