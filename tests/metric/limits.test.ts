import { expect, test } from "vitest";
import { assertMetricFits } from "../../src/metric/limits.js";
import { WORLDS } from "../../src/worlds/registry.js";

test.each(Object.values(WORLDS))("the metric fits the $name world", (world) => {
  expect(() => assertMetricFits(world)).not.toThrow();
});

test("a fifth action is refused", () => {
  const world = { ...WORLDS.grid, actions: [...WORLDS.grid.actions, "wait"] };
  expect(() => assertMetricFits(world)).toThrow("more than 4 actions");
});

test("turning about in one step makes a cycle of three, and is refused", () => {
  const { voxel } = WORLDS;
  const start = (board, budget) => {
    const game = voxel.start(board, budget);
    const step = game.step.bind(game);
    game.step = (action) => (action === 3 ? step(1) && step(1) : step(action));
    return game;
  };
  const world = { ...voxel, actions: [...voxel.actions, "turn_about"], start };
  expect(() => assertMetricFits(world)).toThrow("cycle of odd length");
});
