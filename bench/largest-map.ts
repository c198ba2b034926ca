import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scoreBaseline } from "../src/agents/baselines/driver.js";
import { type MapInput, startEpisode } from "../src/index.js";
import { Board } from "../src/worlds/board.js";
import { GRID } from "../src/worlds/grid/grid.js";
import { inScratch, type Measurement, mediansOf, ratioOf, timeForage } from "./support.js";
import { wordsOf } from "./walks.js";

const SIDE = 256;

/** All open, with the goal at the start and what it needs in the farthest row. */
const MAP = {
  id: "largest",
  rows: Array(SIDE).fill(".".repeat(SIDE)),
  start: [0, 0],
  goal: "G",
  tasks: { G: { at: [0, 0], needs: [["A"]] }, A: { at: [0, SIDE - 1] } },
} satisfies MapInput;

const across = (letter: string): string => letter.repeat(SIDE - 1);
const SWEEP = `${across("R")}U${across("L")}U`.repeat(SIDE / 2).slice(0, -1);

export async function measure(): Promise<Measurement[]> {
  return [...(await replays()), await baselines(), farthestStep()];
}

/** A sweep of the whole map, with a wasted step in every fifty. */
function replays(): Promise<Measurement[]> {
  return inScratch(async (dir) => {
    const suite = join(dir, "suite.jsonl");
    writeFileSync(suite, JSON.stringify(MAP));
    const actions = SWEEP.replace(/.{49}/g, "$&X");
    const [long, short] = [actions.length, Math.floor(actions.length / 10)].map((budget) => {
      const path = join(dir, `${budget}.jsonl`);
      writeFileSync(
        path,
        JSON.stringify({
          id: "walk",
          map_id: MAP.id,
          budget,
          actions,
        }),
      );
      return [path, "--maps", suite];
    }) as [string[], string[]];
    const replay = (input: string[], ending: string) =>
      timeForage("replay", ...input, "--out", join(dir, `replay.${ending}`));
    const [scoring, still, shortStill, gif, shortGif] = await mediansOf(
      3,
      timeForage("evaluate", ...long),
      replay(long, "svg"),
      replay(short, "svg"),
      replay(long, "gif"),
      replay(short, "gif"),
    );
    const what = (form: string): string =>
      `time of \`replay\` to ${form}, ${actions.length.toLocaleString("en")} steps on 256 × 256`;
    return [
      ratioOf(what("an SVG"), still!, "`evaluate`", scoring!, "at most 5"),
      ratioOf(what("an SVG"), still!, "a tenth of the steps", shortStill!, "at most 11"),
      ratioOf(what("a GIF"), gif!, "a tenth of the steps", shortGif!, "at most 11"),
    ];
  });
}

async function baselines(): Promise<Measurement> {
  const board = new Board({ ...MAP, tasks: { ...MAP.tasks, A: { at: [SIDE - 1, SIDE - 1] } } });
  const stepOf = (name: string) => async (): Promise<number> => {
    const started = performance.now();
    const { steps } = scoreBaseline(name, { world: GRID, board, budget: 3 * SIDE ** 2 });
    return (1000 * (performance.now() - started)) / steps;
  };
  const [greedy, frontier] = await mediansOf(3, stepOf("dependency_greedy"), stepOf("frontier_revisit"));
  return ratioOf(
    "a step of `dependency_greedy` on 256 × 256",
    greedy!,
    "`frontier_revisit`",
    frontier!,
    "at most 3",
    "µs",
  );
}

/** The worst case: every cell is known, and the only target is in the far corner. */
function farthestStep(): Measurement {
  const episode = startEpisode(MAP);
  const time = (letters: string): string => {
    const started = performance.now();
    for (const word of wordsOf(letters)) episode.step(word);
    return `${((performance.now() - started) / letters.length).toPrecision(2)} ms`;
  };
  // The sweep ends by activating A; then the agent crosses to the corner farthest from the goal.
  const detail = `${time(SWEEP + across("R"))} a step while sweeping it`;
  const value = time("D".repeat(50));
  return {
    what: "a step with its full verdict on a 256 × 256 map, all known, the goal in the far corner",
    value,
    detail,
  };
}
