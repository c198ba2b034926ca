import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { readSuite } from "../src/index.js";
import { inScratch, type Measurement, mediansOf, ratioOf, timeForage } from "./support.js";
import { randomWalk } from "./walks.js";
import { writeLogs } from "./write-logs.js";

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
    ];
  });
}

async function tenfold(
  things: string,
  baseline: string,
  usual: string[],
  larger: string[],
): Promise<Measurement> {
  const [short, long] = await mediansOf(
    3,
    timeForage("evaluate", ...usual),
    timeForage("evaluate", ...larger),
  );
  return ratioOf(`time of \`evaluate\` on ten times the ${things}`, long!, baseline, short!, "at most 11");
}
