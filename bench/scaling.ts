import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI_PATH } from "../src/common/package.js";
import { type MapInput, readSuite, startEpisode } from "../src/index.js";
import { inScratch, type Measurement, mediansOf, timeProcess } from "./support.js";
import { randomWalk, wordsOf } from "./walks.js";
import { writeLogs } from "./write-logs.js";

const SIDE = 256;

export function measure(): Promise<Measurement[]> {
  return inScratch(async (dir) => {
    const logsOf = (copies: number): string[] => {
      const folder = join(dir, `logs-${copies}`);
      mkdirSync(folder);
      writeLogs(folder, () => copies);
      return [folder];
    };
    const map = (await readSuite("hard"))[0]!;
    // Walking to and fro over a stretch never wins, however long it goes on.
    const there = randomWalk(map, 2000, "scaling");
    const back = Array.from(there, (letter) => "DURL"["UDLR".indexOf(letter)])
      .reverse()
      .join("");
    const walkOf = (steps: number): string[] => {
      const path = join(dir, `walk-${steps}.jsonl`);
      const actions = (there + back).repeat(steps / (2 * there.length));
      writeFileSync(path, JSON.stringify({ id: "walk", map_id: map.id, budget: steps, actions }));
      return [path, "--maps", "hard"];
    };
    return [
      await tenfold("episodes", "2,500 episodes", logsOf(10), logsOf(100)),
      await tenfold("steps", "one episode of 400,000 steps", walkOf(400_000), walkOf(4_000_000)),
      largestMap(),
    ];
  });
}

async function tenfold(
  things: string,
  baseline: string,
  usual: string[],
  larger: string[],
): Promise<Measurement> {
  const timed = (args: string[]) => async (): Promise<number> =>
    (await timeProcess(process.execPath, [CLI_PATH, "evaluate", ...args])).seconds;
  const [short, long] = (await mediansOf(3, timed(usual), timed(larger))) as [number, number];
  const detail = `${long.toFixed(2)} s against ${short.toFixed(2)}`;
  return {
    what: `time of \`evaluate\` on ten times the ${things}`,
    baseline,
    ratio: long / short,
    target: "at most 11",
    detail,
  };
}

/** The worst case: every cell is known, and the only target is in the far corner. */
function largestMap(): Measurement {
  const map: MapInput = {
    rows: Array(SIDE).fill(".".repeat(SIDE)),
    start: [0, 0],
    goal: "G",
    tasks: { G: { at: [0, 0], needs: [["A"]] }, A: { at: [0, SIDE - 1] } },
  };
  const episode = startEpisode(map);
  const across = (letter: string): string => letter.repeat(SIDE - 1);
  // The sweep ends by activating A; then the agent crosses to the corner farthest from the goal.
  const sweep = `${across("R")}U${across("L")}U`.repeat(SIDE / 2).slice(0, -1) + across("R");
  const time = (letters: string): string => {
    const started = performance.now();
    for (const word of wordsOf(letters)) episode.step(word);
    return `${((performance.now() - started) / letters.length).toPrecision(2)} ms`;
  };
  const detail = `${time(sweep)} a step while sweeping it`;
  const value = time("D".repeat(50));
  return {
    what: "a step with its full verdict on a 256 × 256 map, all known, the goal in the far corner",
    value,
    detail,
  };
}
