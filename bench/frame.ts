import { deflateSync } from "node:zlib";
import seedrandom from "seedrandom";
import { loadSuite } from "../src/suite/read-suite.js";
import { Board } from "../src/worlds/board.js";
import type { Game } from "../src/worlds/game.js";
import { encodePng } from "../src/worlds/png.js";
import { renderFrame } from "../src/worlds/voxel/render/frame.js";
import { VOXEL } from "../src/worlds/voxel/voxel.js";

const STEPS_A_MAP = 20;
const ROUNDS = 3;

/** Games stopped along a random walk, on every `crafting` map. */
function gamesInProgress(): Game[] {
  const random = seedrandom("frames");
  return loadSuite("crafting").maps.flatMap((map) => {
    const walk = Array.from({ length: 3 * STEPS_A_MAP }, () => Math.floor(random() * 4) % 3);
    return Array.from({ length: STEPS_A_MAP }, (_, index) => {
      const game = VOXEL.start(new Board(map), walk.length);
      for (const action of walk.slice(0, 3 * index)) if (game.status === "open") game.step(action);
      return game;
    });
  });
}

// The quickest of a few rounds is the one that other processes disturbed least.
function leastTime(work: () => unknown): number {
  let least = Number.POSITIVE_INFINITY;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    work();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

export function measure(): { what: string; baseline: string; ratio: number; target: string }[] {
  let [frames, compression] = [0, 0];
  for (const game of gamesInProgress()) {
    const { pixels } = renderFrame(game);
    frames += leastTime(() => encodePng(renderFrame(game)));
    compression += leastTime(() => deflateSync(pixels, { level: 6 }));
  }
  return [
    {
      what: "Time to draw a voxel frame and encode its PNG",
      baseline: "node:zlib at level 6 on its pixels, a byte each",
      ratio: frames / compression,
      target: "at most 3",
    },
  ];
}
