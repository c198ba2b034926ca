import { join } from "node:path";
import { expect, test } from "vitest";
import { scoreLogs, startEpisode } from "../../src/index.js";
import { evaluateJson } from "../support/cli.js";
import { serve } from "../support/client.js";
import { RETURN_TRIP, RETURN_TRIP_SOLUTION } from "../support/maps.js";

test("scoreLogs gives what evaluate gives, and names a path that it cannot read", async () => {
  const server = await serve({ maps: [RETURN_TRIP] });
  await server.next();
  await server.walk("left", ...RETURN_TRIP_SOLUTION);
  const { episodes, groups } = await evaluateJson(server.logDir, "--steps");
  expect(await scoreLogs(server.logDir, { steps: true })).toEqual({
    episodes,
    groups,
    errors: [],
    warnings: [],
  });
  expect(await scoreLogs([join(server.logDir, "missing"), server.logDir])).toMatchObject({
    episodes: [{ success: true }],
    errors: [expect.stringContaining("missing cannot be read")],
  });
});

test("a voxel episode gives the pictures that the server sends, and a grid episode none", async () => {
  const server = await serve({ maps: [RETURN_TRIP], args: ["--world", "voxel"] });
  const episode = startEpisode(RETURN_TRIP, { world: "voxel" });
  const drawn = () => Buffer.from(episode.picture()).toString("base64");
  expect((await server.raw("request_next_batch", {})).content[1].data).toBe(drawn());
  for (const direction of ["forward", "turn_right"]) {
    episode.step(direction);
    expect((await server.raw("move", { direction })).content[1].data).toBe(drawn());
  }
  expect(startEpisode(RETURN_TRIP).picture()).toBeUndefined();
});

test("giving up ends the episode", () => {
  const episode = startEpisode(RETURN_TRIP, { budget: 10 });
  episode.step("up");
  expect(episode.giveUp()).toBe(-0.9);
  expect(episode.observation).toMatchObject({ step: 1, status: "gave_up" });
  expect(() => episode.step("down")).toThrow(/has ended \(gave_up\)/);
});
