import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GifReader } from "omggif";
import { expect } from "vitest";
import { forage } from "../support/cli.js";
import { scratchDir, scratchFile, suiteFile, toJsonLines } from "../support/files.js";

/** Step 4 turns back for nothing, and step 13 explores though the goal is ready. */
export const TRIP = {
  rows: ["......", ".#.#.#", ".#.#.#", "##...#"],
  start: [0, 1],
  goal: "Gate",
  tasks: { Gate: { at: [2, 2], needs: [["Key"]] }, Key: { at: [5, 3] } },
};
export const TWO_ERRORS = "UURLRRDURRRLDULLD";

export const HOSTILE = [
  "<script>alert(1)</script>",
  "\x1b[31m\x07=1+1",
  "]]>&amp;\ud800\uffff",
  "__proto__",
  "木の剣",
  "\u202eabc",
];
export const HOSTILE_MAP = {
  id: HOSTILE[0],
  rows: ["......."],
  start: [0, 0],
  goal: HOSTILE[5],
  tasks: Object.fromEntries(HOSTILE.map((name, index) => [name, { at: [index + 1, 0] }])),
};

/** The arguments that replay trajectories on one map. A string is one trajectory's actions. */
export function movesOn(map, ...trajectories) {
  const records = trajectories.map((given, index) => ({
    id: `try-${index + 1}`,
    map_id: map.id ?? "map-1",
    ...(typeof given === "string" ? { actions: given } : given),
  }));
  return [scratchFile("moves.jsonl", toJsonLines(records)), "--maps", suiteFile(map)];
}

/** Runs a replay that must succeed, and reads the file. */
export async function replayTo(ending, args) {
  const out = join(scratchDir(), `replay.${ending}`);
  const { code, stdout, stderr } = await forage(["replay", ...args, "--out", out]);
  expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: "" });
  return { bytes: readFileSync(out), stderr };
}

/** Each frame as a viewer shows it, over the frames before. A frame's pixels hold only until the next. */
export function* framesOf(bytes) {
  const reader = new GifReader(bytes);
  const { width, height } = reader;
  const rgba = Buffer.alloc(width * height * 4);
  const colourAt = (x, y) => `#${rgba.toString("hex", (y * width + x) * 4, (y * width + x) * 4 + 3)}`;
  for (let index = 0; index < reader.numFrames(); index++) {
    const { delay, disposal } = reader.frameInfo(index);
    expect(disposal).toBe(1);
    reader.decodeAndBlitFrameRGBA(index, rgba);
    yield { index, milliseconds: delay * 10, colourAt };
  }
}
