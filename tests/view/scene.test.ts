import fc from "fast-check";
import { expect, test } from "vitest";
import { generateMap } from "../../src/suite/generate/generate-map.js";
import { areaOf, Camera, holds } from "../../src/trace/camera.js";
import { sceneOf } from "../../src/trace/scene.js";
import { Board } from "../../src/worlds/board.js";
import { WORLDS } from "../../src/worlds/registry.js";

const side = fc.integer({ min: 1, max: 20 });
const walks = fc.record({
  seed: fc.nat(20),
  world: fc.constantFrom(WORLDS.grid, WORLDS.voxel),
  actions: fc.array(fc.nat(11), { minLength: 40, maxLength: 120 }),
  size: fc.tuple(side, side),
});

test("along any walk the scene is true to the map, marks stay put, and the window holds the player", () => {
  const property = fc.property(walks, ({ seed, world, actions, size }) => {
    const board = new Board(generateMap({ seed: String(seed) }));
    const game = world.start(board, 1000);
    const camera = new Camera();
    let marks = [];
    for (const action of actions) {
      if (game.status === "open") game.step(action % world.actions.length);
      const scene = sceneOf(game);
      const [x, y] = scene.position;
      const [left, top] = [scene.corner[0] + game.x - x, scene.corner[1] + game.y - y];
      const truth = scene.rows.map((row, line) =>
        row.replace(/\S/g, (_, column) => (board.isOpen(left + column, top - line) ? "." : "#")),
      );
      expect(scene.rows.map((row) => row.replaceAll("?", "."))).toEqual(truth);

      const now = scene.tasks.map(({ mark }) => mark);
      expect([...new Set([...marks, ...now])]).toEqual(now);
      marks = now;
      expect(holds(camera.follow(areaOf(scene), scene.position, size), scene.position)).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
