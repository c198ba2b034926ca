import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readSuite, scoreTrajectory } from "../../src/index.js";
import { evaluateRows, forage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { scratchFile, suiteFile, toJsonLines } from "../support/files.js";
import { ONE_STEP, RETURN_TRIP } from "../support/maps.js";

const utf16 = (text) => Buffer.from(text, "utf16le");

const SAVED_AS = {
  "a byte-order mark": (records) => `\uFEFF${toJsonLines(records)}`,
  CRLF: (records) => toJsonLines(records).replaceAll("\n", "\r\n"),
  "CR alone": (records) => toJsonLines(records).replaceAll("\n", "\r"),
  "UTF-16": (records) => utf16(`\uFEFF${toJsonLines(records)}`),
  "big-endian UTF-16": (records) => utf16(`\uFEFF${toJsonLines(records)}`).swap16(),
  "blank lines": (records) => `\n \n${toJsonLines(records).replaceAll("\n", "\n\t\n")}`,
  "no final newline": (records) => toJsonLines(records).trimEnd(),
  "pretty-printed objects": (records) => records.map((record) => JSON.stringify(record, null, 2)).join("\n"),
  "a JSON array": (records) => JSON.stringify(records),
  "a pretty-printed array": (records) => JSON.stringify(records, null, "\t"),
  gzip: (records) => gzipSync(toJsonLines(records)),
};

test.each(Object.entries(SAVED_AS))(
  "a suite and trajectories saved with %s read like clean ones",
  async (_, save) => {
    const maps = [
      { id: 'caf\u00e9\uFFFD "]}', ...RETURN_TRIP },
      { id: "b", ...ONE_STEP },
    ];
    const suite = scratchFile("suite.jsonl", save(maps));
    expect(await readSuite(suite)).toEqual(await readSuite(suiteFile(...maps)));
    const trajectories = [
      { id: "t1", map_id: maps[0].id, actions: "urrRLL" },
      { id: "t2", map_id: "b", actions: ["X", " Right"] },
    ];
    expect(await evaluateRows(scratchFile("t.jsonl", save(trajectories)), "--maps", suite)).toMatchObject([
      { id: "t1", success: true, steps: 6 },
      { id: "t2", success: true, invalid_actions: 1 },
    ]);
  },
);

describe("a map that cannot be played is refused with its line", () => {
  const tasks = (more) => ({ tasks: { ...RETURN_TRIP.tasks, ...more } });
  test.each([
    [{ rows: ["..#.", ".###"] }, /"A" at \[3, 1\] is unreachable/],
    [tasks({ A: { at: [3, 0] } }), /"A" is unreachable.*in a wall/],
    [tasks({ A: { at: [3, 1], needs: [["G"]] } }), /cycle: "G" needs "A" needs "G"/],
    [tasks({ A: { at: [3, 1], needs: [["toString"]] } }), /unknown prerequisite, "toString"/],
    [
      tasks({ A: { at: [3, 1], needs: ["G"] } }),
      /"needs\[0\]" in the task "A" must be a list of alternatives/,
    ],
    [tasks({ A: { at: [3, 1], need: [] } }), /Did you mean "needs"/],
    [{ start: [1, 0] }, /start \[1, 0\] is in a wall/],
    [{ start: [0, -1] }, /outside the map/],
    [{ id: "map-1" }, /duplicate id "map-1", first used on line 1/],
    [{ goal: "g" }, /the goal is an unknown task/],
    [{ budgte: 9 }, /Did you mean "budget"/],
    [{ rows: ["....", "."] }, /row 2 has 1 cells/],
    [{ rows: ["..x.", ".###"] }, /row 1 holds "x"/],
    [{ rows: [".".repeat(257)] }, /limit is 256 × 256/],
    [
      tasks(Object.fromEntries(Array.from({ length: 255 }, (_, n) => [`T${n}`, { at: [0, 0] }]))),
      /limit of 256/,
    ],
    [{ format: "forage-map/2" }, /Upgrade forage/],
  ])("%# %2$s", async (change, message) => {
    const refusal = readSuite(suiteFile(ONE_STEP, { ...RETURN_TRIP, ...change }));
    await expect(refusal).rejects.toThrow(message);
    await expect(refusal).rejects.toThrow(/suite\.jsonl, line 2: /);
  });

  test("also in a pretty-printed array", async () => {
    const text = JSON.stringify(
      [
        { id: "a", ...ONE_STEP },
        { id: "a", ...ONE_STEP },
      ],
      null,
      1,
    );
    const line = text.split("\n").lastIndexOf(" {") + 1;
    await expect(readSuite(scratchFile("s.json", text))).rejects.toThrow(`line ${line}: duplicate id`);
  });
});

test("task names such as __proto__, or in any script, work from the suite to the score", async () => {
  const map = JSON.parse(
    '{"rows":["...."],"start":[0,0],"goal":"鍋 🍲","tasks":{"__proto__":{"at":[1,0]},"constructor":{"at":[2,0],"needs":[["__proto__"]]},"鍋 🍲":{"at":[3,0],"needs":[["constructor"]]}}}',
  );
  expect(scoreTrajectory(map, "RRR").activated_count).toBe(3);
  const { next, walk, call, rows } = await serve({ maps: [map] });
  await next();
  expect((await walk("right")).activated).toEqual(["__proto__"]);
  expect(
    (await call("probe_batch", { queries: ["task __proto__", "task constructor"] })).answers,
  ).toMatchObject([{ state: "active" }, { state: "unknown" }]);
  await walk("right", "right");
  expect(await rows()).toMatchObject([{ success: true, task_nodes: 3 }]);
});

describe("under a 256 MB heap", () => {
  const MEGABYTE = 1024 * 1024;
  test.each([
    [
      "a gzip bomb",
      () => Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(8 * MEGABYTE, " ")))),
      /128 MB/,
    ],
    ["a 100 MB line", () => Buffer.alloc(100 * MEGABYTE, '{"a":'), /line 1: .*limit of 8 MB/],
    [
      "deep nesting",
      () => `{"notes":${"[".repeat(3 * MEGABYTE)}${"]".repeat(3 * MEGABYTE)}}`,
      /line 1: .*nested deeper/,
    ],
    ["text that is not UTF-8", () => Buffer.from('{"id":"caf\u00e9"}', "latin1"), /line 1/],
    ["UTF-16 with no mark", () => utf16('{"id":"a"}\n'), /line 1: .*save the file as UTF-8/],
  ])("%s is refused as a suite, as trajectories and as a log", async (_, content, message) => {
    const path = scratchFile("input.jsonl", content());
    for (const args of [
      ["serve", "--suite", path],
      ["evaluate", path, "--maps", "quick"],
      ["evaluate", path],
    ]) {
      const { code, stderr } = await forage(args, { env: { NODE_OPTIONS: "--max-old-space-size=256" } });
      expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    }
  });
});
