import { decode } from "fast-png";
import { countTokens } from "gpt-tokenizer";
import { expect, test } from "vitest";
import { encodePng } from "../../src/worlds/png.js";
import { forage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { logsIn, recordsOf } from "../support/files.js";
import { scorePlainly } from "./plain-scorer.js";
import { pictureOf } from "./support.js";

const serveVoxel = ({ args = [], ...options } = {}) =>
  serve({ ...options, args: ["--world", "voxel", ...args] });
const picturesIn = ({ content }) => content.slice(1).map(({ data }) => data);
const pngOf = (map, words) => encodePng(pictureOf(map, words)).toString("base64");

const HALL = {
  rows: ["....", ".###", ".###", ".###", ".###", ".###", ".###"],
  start: [0, 0],
  goal: "Torch",
  tasks: { Coal: { at: [0, 6] }, Torch: { at: [3, 6], needs: [["Coal"]] } },
  budget: 20,
};
const WINNING = [...Array(6).fill("forward"), "turn_right", "forward", "forward", "forward"];

test("each episode in a reply has one picture, in order, and no position", async () => {
  const other = { ...HALL, start: [1, 6] };
  const { raw } = await serveVoxel({ maps: [HALL, other] });
  const result = await raw("request_next_batch", { count: 2 });
  const { episodes } = JSON.parse(result.content[0].text);
  expect(result.content.map(({ type, mimeType }) => mimeType ?? type)).toEqual([
    "text",
    "image/png",
    "image/png",
  ]);
  expect(picturesIn(result)).toEqual([pngOf(HALL), pngOf(other)]);
  expect(decode(Buffer.from(result.content[1].data, "base64"))).toMatchObject({ width: 640, height: 360 });
  expect(episodes[0]).toEqual({ episode: expect.any(String), goal: "Torch", step: 0, status: "open" });

  const turned = await raw("move", { direction: " Turn_Right ", episode: episodes[1].episode });
  expect(JSON.parse(turned.content[0].text)).toEqual({
    step: 1,
    status: "open",
    discovered: [{ name: "Torch", needs: [["Coal"]], unlocks: [] }],
  });
  expect(picturesIn(turned)).toEqual([pngOf(other, ["turn_right"])]);
});

test("a batch stops at anything new, and pictures its last pose", async () => {
  const { next, raw, rows } = await serveVoxel({ maps: [HALL] });
  await next();
  const stops = [];
  for (let played = 0; played < WINNING.length; ) {
    const result = await raw("submit_action_batch", { actions: WINNING.slice(played) });
    const { observations, stopped } = JSON.parse(result.content[0].text);
    played += observations.length;
    expect(picturesIn(result)).toEqual([pngOf(HALL, WINNING.slice(0, played))]);
    stops.push([played, stopped]);
  }
  expect(stops).toEqual([
    [1, "seen"],
    [2, "discovered"],
    [3, "seen"],
    [7, "discovered"],
    [10, undefined],
  ]);

  const [{ success, verdicts }] = await rows();
  expect(success).toBe(true);
  expect(verdicts).toMatchObject(scorePlainly(HALL, WINNING).verdicts);
});

test("a wall and a word of the grid each cost a step from a doubled budget", async () => {
  const { next, walk, rows } = await serveVoxel({ maps: [{ ...HALL, budget: 2 }] });
  await next();
  expect(await walk("up")).toEqual({
    step: 1,
    status: "open",
    invalid: expect.stringContaining("turn_left"),
  });
  expect(await walk("turn_left", "forward")).toEqual({
    step: 3,
    status: "open",
    invalid: expect.stringContaining("wall"),
  });
  expect(await walk("turn_left")).toEqual({ step: 4, status: "budget_exhausted" });
  expect(await rows()).toMatchObject([{ action_budget: 4, invalid_actions: 2 }]);
});

test("the defaults are crafting and no memory, and the tools speak of this world", async () => {
  const { client, next, logDir } = await serveVoxel();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    "request_next_batch",
    "move",
    "submit_action_batch",
    "calculator",
  ]);
  const wording = JSON.stringify(tools) + (await next()).rules;
  expect(wording).toContain("turn_left");
  expect(wording).not.toMatch(/legal_moves|\bdown\b|probe_batch/);
  expect(recordsOf(logsIn(logDir)[0])[0]).toMatchObject({
    suite: { name: "crafting" },
    condition: { memory: "none" },
  });
});

test("the tools and the rules take under 1,100 tokens at their longest", async () => {
  const { client, next } = await serveVoxel({ args: ["--memory", "probe", "--strategy", "exploitation"] });
  const { tools } = await client.listTools();
  expect(countTokens(JSON.stringify(tools)) + countTokens((await next()).rules)).toBeLessThan(1100);
});

test.each(["probe", "summary"])(
  "with --memory %s, twin maps give the same replies until they are told apart",
  async (memory) => {
    // Larger, shifted, and different wherever the agent has not looked.
    const twin = {
      ...HALL,
      rows: ["........", ...Array(6).fill("..#.#..."), "..###..."],
      start: [3, 1],
      tasks: { Coal: { at: [3, 7] }, Torch: { at: [0, 2], needs: [["Coal"]] }, Spare: { at: [7, 0] } },
      budget: 99,
    };
    const queries = [
      "summary",
      "map",
      "cell 0,4",
      "cell 0,5",
      "cell 0,6",
      "cell 2,2",
      "cell 3,6",
      "task Torch",
      "task Spare",
    ];
    const transcript = async (map) => {
      const { raw } = await serveVoxel({
        maps: [map],
        args: ["--memory", memory, "--session", "twin", "--feedback", "step"],
      });
      const replies = [await raw("request_next_batch", {})];
      for (const direction of ["turn_left", "forward", "turn_left", "turn_left", "turn_left", "forward"]) {
        replies.push(await raw("move", { direction }), await raw("probe_batch", { queries }));
      }
      return {
        replies,
        apart: await raw("move", { direction: "forward" }).then(() => raw("move", { direction: "forward" })),
      };
    };
    const [ours, theirs] = [await transcript(HALL), await transcript(twin)];
    expect(theirs.replies).toEqual(ours.replies);
    expect(picturesIn(theirs.apart)).not.toEqual(picturesIn(ours.apart));

    const [summary, , ...rest] = JSON.parse(ours.replies.at(-1).content[0].text).answers;
    expect(summary).toMatchObject({ position: [0, 1], facing: "+y", tasks: [] });
    expect(rest.map(({ state }) => state)).toEqual(["seen", "seen", ...Array(5).fill("unknown")]);
  },
);

test("under --names symbolic the picture shows the codes, not the names", async () => {
  const map = { ...HALL, tasks: { Torch: { at: [0, 2] } } };
  const { raw } = await serveVoxel({ maps: [map], args: ["--names", "symbolic"] });
  const result = await raw("request_next_batch", {});
  const [{ goal }] = JSON.parse(result.content[0].text).episodes;
  expect(goal).not.toBe("Torch");
  expect(picturesIn(result)).toEqual([pngOf({ ...map, goal, tasks: { [goal]: { at: [0, 2] } } })]);
});

test("a resumed session draws the same picture from a log that holds none", async () => {
  const options = { maps: [HALL], args: ["--session", "again"] };
  const first = await serveVoxel(options);
  await first.next();
  await first.walk(...WINNING.slice(0, 6));
  const last = await first.raw("move", { direction: "turn_right" });
  await first.client.close();

  const second = await serveVoxel({ ...options, logDir: first.logDir });
  expect(picturesIn(await second.raw("request_next_batch", {}))).toEqual([last.content[1].data]);
  expect(JSON.stringify(recordsOf(logsIn(first.logDir)[0]))).not.toContain(last.content[1].data.slice(0, 12));
});

test("an agent that never finds a ready task gets N/A for exploitation", async () => {
  const { next, walk, rows, logDir } = await serveVoxel({ maps: [{ ...HALL, budget: 8 }] });
  await next();
  await walk(...Array(16).fill("turn_left"));
  const [{ exploration_error_rate, exploitation_error_rate }] = await rows();
  expect(exploitation_error_rate).toBeNull();
  const { stdout } = await forage(["evaluate", logDir]);
  expect(stdout).toMatch(new RegExp(`test-client.* ${(100 * exploration_error_rate).toFixed(1)}% +N/A`));
});
