import fc from "fast-check";
import stringWidth from "string-width";
import { expect, onTestFinished, test, vi } from "vitest";
import { Judge } from "../../src/metric/judge.js";
import { playActions } from "../../src/metric/playthrough.js";
import { areaOf, Camera, holds } from "../../src/trace/camera.js";
import { groundAt } from "../../src/trace/scene.js";
import { Trace } from "../../src/trace/trace.js";
import { countsToward, ERROR_KINDS } from "../../src/trace/verdicts.js";
import { Replay } from "../../src/ui/replay.js";
import { ReplayScreen } from "../../src/ui/terminal/replay.js";
import { Board } from "../../src/worlds/board.js";
import { NOWHERE } from "../../src/worlds/knowledge.js";
import { WORLDS } from "../../src/worlds/registry.js";
import { anyMap, seeded } from "../support/arbitraries.js";
import { TRIP } from "./support.js";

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
    return Object.assign(new Replay(row, new Trace(play)), { play });
  });

test("every moment shows just what the agent knew then, in both worlds", () => {
  const check = (replay, pick) => {
    const moment = pick % (replay.end + 1);
    const { steps, scene } = replay.momentAt(moment);
    expect(steps).toBe(Math.max(0, moment - 1));
    const { world } = replay.play;
    const { board, knowledge, x, y, heading } = replay.play.gameAt(steps);
    const [left, bottom] = world.originOn(board);
    for (let index = 0; index < board.width * board.height; index++) {
      const [column, row] = [index % board.width, Math.floor(index / board.width)];
      const cell = knowledge.cellAt(column - left, row - bottom);
      let expected = board.isOpen(column, row) ? "unseenFloor" : "unseenWall";
      if (cell !== NOWHERE) expected = knowledge.isVisited(cell) ? "floor" : "frontier";
      else if (knowledge.isKnownWall(column - left, row - bottom)) expected = "wall";
      expect(groundAt(scene, [column, row])).toBe(expected);
    }
    for (const { name, state } of scene.tasks) {
      expect(state).toBe(knowledge.tasks.found.get(name)?.state ?? "unseen");
    }
    for (const pose of [scene, replay.trace.poseAt(steps)])
      expect(pose).toMatchObject({ position: [x, y], heading: world.hasHeading ? heading : undefined });
    expect(holds(new Camera().crop(areaOf(scene, 1), scene.position, [3, 2]), [x, y])).toBe(true);
  };
  fc.assert(fc.property(anyReplay, fc.nat(), check), seeded(200));
});

test("a timeline of any width hides no error, and puts it under its step", () => {
  const check = (replay, width) => {
    const slices = replay.slices(width);
    for (const step of replay.trace.errors) {
      const lanes = ERROR_KINDS.filter((kind) => countsToward(replay.trace.chargeAt(step), kind));
      for (const lane of lanes) expect(slices[replay.sliceAt(slices, step)][lane].charge).toBeDefined();
    }
  };
  fc.assert(fc.property(anyReplay, fc.integer({ min: 1, max: 80 }), check), seeded(100));
});

test("the player fits a terminal of any size, whatever keys are pressed", () => {
  const anyKeys = fc.array(fc.constantFrom("space", "left", "right", "n", "p", "home", "end", "x"));
  const check = (replay, columns, rows, keys) => {
    const player = new ReplayScreen(replay, undefined);
    for (const key of keys) player.press(key);
    const lines = player.draw({ columns, rows, depth: 8 });
    expect(lines.length).toBeLessThanOrEqual(rows);
    for (const line of lines) expect(stringWidth(line), line).toBeLessThanOrEqual(columns);
  };
  const [anyColumns, anyRows] = [fc.integer({ min: 20, max: 120 }), fc.integer({ min: 8, max: 30 })];
  fc.assert(fc.property(anyReplay, anyColumns, anyRows, anyKeys, check), seeded(100));
});

test("steps asked for in any order, even while the episode grows, have the referee's verdicts", () => {
  const check = ({ play }, picks) => {
    const verdicts = play.verdicts();
    const actions = [];
    const trace = new Trace({ world: play.world, board: play.board, budget: play.budget, actions });
    for (const [index, action] of play.actions.entries()) {
      actions.push(action);
      for (const at of [index, picks[index % picks.length] % (index + 1)]) {
        const { step, action: word, state, error, reason, acceptable, way_out } = verdicts[at];
        expect(trace.stepAt(step)).toEqual({
          step,
          action: word,
          state,
          error,
          reason,
          acceptable: error ? acceptable : [],
          way_out,
        });
      }
    }
    expect(trace.errors).toEqual(verdicts.filter(({ error }) => error).map(({ step }) => step));
  };
  fc.assert(fc.property(anyReplay, fc.array(fc.nat(), { minLength: 1 }), check), seeded(100));
});

test("only the step that is shown is explained", () => {
  const explain = vi.spyOn(Judge.prototype, "acceptable");
  onTestFinished(() => explain.mockRestore());
  const play = playActions({ world: WORLDS.grid, board: new Board(TRIP), budget: 999 }, Array(500).fill(2));
  const replay = new Replay({ agent: "a", map_id: "m", ...play.score() }, new Trace(play));
  expect(replay.trace.errors).toHaveLength(500);
  replay.slices(80);
  replay.momentAt(250);
  replay.momentAt(250);
  expect(explain).toHaveBeenCalledTimes(1);
});
