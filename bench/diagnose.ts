import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { readSuite } from "../src/index.js";
import { inScratch, type Measurement, mediansOf, ratioOf, timeForage } from "./support.js";
import { randomWalk } from "./walks.js";
import { writeLogs } from "./write-logs.js";

const EPISODES = 10_000;

/** Random walks are the worst case: every episode spends its budget, and has errors to fit. */
export function measure(): Promise<Measurement[]> {
  return inScratch(async (dir) => {
    const maps = await readSuite("standard");
    const logsOf = (episodes: number): string[] => {
      const folder = join(dir, `logs-${episodes}`);
      mkdirSync(folder);
      writeLogs(folder, () => episodes / maps.length);
      return [folder];
    };
    const trajectoriesOf = (episodes: number): string[] => {
      const path = join(dir, `walks-${episodes}.jsonl`);
      const lines = Array.from({ length: episodes }, (_, id) => {
        const map = maps[id % maps.length]!;
        return JSON.stringify({ id: `${id}`, map_id: map.id, actions: randomWalk(map, map.budget, `${id}`) });
      });
      writeFileSync(path, lines.join("\n"));
      return [path, "--maps", "standard"];
    };
    return [...(await timesOn("logs", logsOf)), ...(await timesOn("trajectories", trajectoriesOf))];
  });
}

async function timesOn(source: string, inputOf: (episodes: number) => string[]): Promise<Measurement[]> {
  const [all, tenth] = [inputOf(EPISODES), inputOf(EPISODES / 10)];
  const timed = (command: string, input: string[]) => timeForage(command, ...input, "--format", "json");
  const [ours, scoring, fewer] = (await mediansOf(
    3,
    timed("diagnose", all),
    timed("evaluate", all),
    timed("diagnose", tenth),
  )) as [number, number, number];
  const against = (baseline: string, seconds: number, target: string): Measurement =>
    ratioOf(
      `time of \`diagnose\` on ${EPISODES.toLocaleString("en")} episodes of \`standard\`, from ${source}`,
      ours,
      baseline,
      seconds,
      target,
    );
  return [against("`evaluate`", scoring, "at most 10"), against("a tenth as many", fewer, "at most 11")];
}
