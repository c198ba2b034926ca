import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { CLI_PATH } from "../src/common/package.js";
import { type ForageMap, readSuite, scoreTrajectory } from "../src/index.js";
import { plainVerdicts } from "../tests/support/plain-scorer.js";
import { inScratch, type Measurement, mediansOf, timeProcess } from "./support.js";
import { randomWalk, wordsOf } from "./walks.js";

const REFERENCE = process.env.FORAGE_REFERENCE;
/** The baselines are slow enough that a sample of the trajectories tells their speed. */
const SAMPLE_EVERY = 7;

interface Trajectory {
  id: string;
  map_id: string;
  actions: string;
  budget: number;
}

export function measure(): Promise<Measurement[]> {
  return inScratch(async (dir) => {
    const suite = REFERENCE ? join(REFERENCE, "maps.jsonl.gz") : "standard";
    const maps = new Map((await readSuite(suite)).map((map) => [map.id, map]));
    const all = REFERENCE ? referenceTrajectories(REFERENCE) : [...maps.values()].flatMap(walksOn);
    const stepsIn = (some: Trajectory[]): number =>
      some.reduce(
        (sum, { map_id, actions, budget }) =>
          sum + scoreTrajectory(maps.get(map_id)!, actions, { budget }).steps,
        0,
      );
    const write = (some: Trajectory[], copies: number): string => {
      const path = join(dir, `${some.length}-${copies}.jsonl`);
      writeFileSync(
        path,
        some
          .map((trajectory) => `${JSON.stringify(trajectory)}\n`)
          .join("")
          .repeat(copies),
      );
      return path;
    };

    const sample = all.filter((_, index) => index % SAMPLE_EVERY === 0);
    const slowSeconds = REFERENCE
      ? (await timeProcess("python3", [join(REFERENCE, "score.py"), suite, write(sample, 1)])).seconds
      : timePlainScorer(sample, maps);
    const slowRate = stepsIn(sample) / slowSeconds;

    const lines: Measurement[] = [];
    for (const copies of [1, 10]) {
      const args = [CLI_PATH, "evaluate", write(all, copies), "--maps", suite, "--format", "jsonl"];
      const [seconds] = await mediansOf(5, async () => (await timeProcess(process.execPath, args)).seconds);
      const steps = stepsIn(all) * copies;
      lines.push({
        what: `\`evaluate --maps\`, steps a second, whole process, ${steps.toLocaleString("en")} steps`,
        baseline: REFERENCE ? "a plain Python scorer" : "the tests' plain scorer",
        ratio: steps / seconds! / slowRate,
        target: REFERENCE && copies > 1 ? "at least 1,000" : undefined,
        detail: `${(steps / seconds! / 1e6).toFixed(2)} million against ${Math.round(slowRate).toLocaleString("en")}`,
      });
    }
    return lines;
  });
}

function referenceTrajectories(folder: string): Trajectory[] {
  const text = gunzipSync(readFileSync(join(folder, "trajectories.jsonl.gz"))).toString();
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

function walksOn(map: ForageMap): Trajectory[] {
  return Array.from({ length: 12 }, (_, index) => {
    const id = `${map.id}/${index}`;
    return { id, map_id: map.id, budget: map.budget, actions: randomWalk(map, map.budget, id) };
  });
}

function timePlainScorer(sample: Trajectory[], maps: Map<string, ForageMap>): number {
  const started = performance.now();
  for (const { map_id, actions } of sample) plainVerdicts(maps.get(map_id), wordsOf(actions));
  return (performance.now() - started) / 1000;
}
