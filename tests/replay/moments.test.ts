import fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { playActions } from "../../src/metric/playthrough.js";
import { areaAround, holds } from "../../src/ui/image/area.js";
import { Replay, stepsBefore } from "../../src/ui/image/replay.js";
import { sliceAt, sliceSteps } from "../../src/ui/image/timeline.js";
import { Player } from "../../src/ui/terminal/replay-screen.js";
import { Board } from "../../src/worlds/board.js";
import { NOWHERE } from "../../src/worlds/knowledge.js";
import { WORLDS } from "../../src/worlds/registry.js";
import { anyMap, seeded } from "../support/arbitraries.js";

const anyReplay = fc
  .tuple(
    anyMap,
    fc.constantFrom("grid", "voxel"),
    fc.array(fc.integer({ min: -1, max: 11 }), { maxLength: 70, size: "max" }),
  )
  .map(([map, name, numbers]) => {
    const world = WORLDS[name];
    const actions = numbers.map((number) => number % world.actions.length);
    const play = playActions({ world, board: new Board(map), budget: map.budget }, actions);
    const row = { id: "1", agent: "木".repeat(60), map_id: "map", ...play.score() };
    return new Replay({ row, map, play: () => play });
  });

test("every moment shows just what the agent knew then, in both worlds", () => {
  const check = (replay, pick) => {
    const moment = pick % (replay.end + 1);
    const steps = stepsBefore(moment);
    const { board, knowledge, x, y, heading } = replay.play.gameAt(steps);
    const [left, bottom] = replay.isVoxel ? board.start : [0, 0];
    for (let index = 0; index < board.width * board.height; index++) {
      const [column, row] = [index % board.width, Math.floor(index / board.width)];
      const cell = knowledge.cellAt(column - left, row - bottom);
      let expected = board.isOpen(column, row) ? "unseenFloor" : "unseenWall";
      if (cell !== NOWHERE) expected = knowledge.isVisited(cell) ? "floor" : "frontier";
      else if (knowledge.isKnownWall(column - left, row - bottom)) expected = "wall";
      expect(replay.discovery.groundAt(column, row, steps)).toBe(expected);
    }
    for (const { name, state } of replay.discovery.tasksAfter(steps)) {
      expect(state).toBe(knowledge.tasks.found.get(name)?.state ?? "unseen");
    }
    expect(replay.poseAt(moment)).toEqual({ at: [x, y], heading });
    expect(holds(areaAround(replay, moment, 3, 2), [x, y])).toBe(true);
  };
  fc.assert(fc.property(anyReplay, fc.nat(), check), seeded(200));
});

test("a timeline of any width hides no error, and puts it under its step", () => {
  const check = (replay, width) => {
    const slices = sliceSteps(replay, width);
    for (const { step, kind } of replay.errors) {
      const lanes = kind === "both" ? ["exploration", "exploitation"] : [kind];
      for (const lane of lanes) expect(slices[sliceAt(replay, slices, step)][lane].kind).toBeDefined();
    }
  };
  fc.assert(fc.property(anyReplay, fc.integer({ min: 1, max: 80 }), check), seeded(100));
});

test("the player fits a terminal of any size, whatever keys are pressed", () => {
  const anyKeys = fc.array(fc.constantFrom("space", "left", "right", "n", "p", "home", "end", "x"));
  const check = (replay, columns, rows, keys) => {
    const player = new Player(replay, undefined);
    for (const key of keys) player.press(key);
    const lines = player.draw({ columns, rows, depth: 8 });
    expect(lines.length).toBeLessThanOrEqual(rows);
    for (const line of lines) expect(stringWidth(line), line).toBeLessThanOrEqual(columns);
  };
  const [anyColumns, anyRows] = [fc.integer({ min: 20, max: 120 }), fc.integer({ min: 8, max: 30 })];
  fc.assert(fc.property(anyReplay, anyColumns, anyRows, anyKeys, check), seeded(100));
});
