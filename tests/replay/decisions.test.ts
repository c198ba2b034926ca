import { expect, test } from "vitest";
import { readLog } from "../../src/log/reader.js";
import { Trace } from "../../src/trace/trace.js";
import { encodePng } from "../../src/worlds/png.js";
import { forage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { logsIn } from "../support/files.js";
import { replayTo } from "./support.js";

/** The agent faces up a hall, and cannot see round the corner at its end. */
const CORNER = {
  rows: ["....", ".###", ".###", ".###"],
  start: [0, 0],
  goal: "G",
  tasks: { G: { at: [3, 3], needs: [["K"]] }, K: { at: [2, 3] } },
};

async function play() {
  const { raw, logDir } = await serve({ maps: [CORNER], args: ["--world", "voxel"] });
  const pictureOf = async (...call) => (await raw(...call)).content[1].data;
  const sent = [await pictureOf("request_next_batch", {})];
  for (const direction of ["turn_right", "turn_left"]) sent.push(await pictureOf("move", { direction }));
  await raw("submit_action_batch", { actions: ["turn_right", "turn_left", "forward"] });
  return { sent, logDir, trace: new Trace(readLog(logsIn(logDir)[0]).history.episodes[0]) };
}

test("a step is shown with the last picture that the agent was sent, which in a batch is its start's", async () => {
  const { sent, logDir, trace } = await play();
  const shown = [1, 2, 3, 4, 5].map((step) => encodePng(trace.pictureBefore(step).frame).toString("base64"));
  expect(shown).toEqual([sent[0], sent[1], sent[2], sent[2], sent[2]]);
  const svg = (await replayTo("svg", [logDir, "--step", "4"])).bytes.toString();
  expect(svg).toContain(sent[2]);
  expect(svg).toContain("Steps 3 to 4 were chosen at once");
});

test("the unexplored places of a voxel verdict are marked: one for each of its targets", async () => {
  const { logDir, trace } = await play();
  const { targets, state } = readLog(logsIn(logDir)[0]).history.episodes[0].verdicts()[4];
  const { unexplored } = trace.hindsightAt(4);
  expect({ state, targets }).toEqual({ state: "explore_only", targets: unexplored.length });
  expect(unexplored).toContainEqual({ position: [0, 3], heading: 1 });
  expect(unexplored).not.toContainEqual({ position: [0, 0], heading: 0 });
  expect(trace.sceneAt(trace.length).unexplored, "a person at play gets no hint").toBeUndefined();
  expect((await forage(["replay", logDir, "--step", "5"])).stdout).toMatch(/╗\n║ \? /);
});
