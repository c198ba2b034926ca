import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluateLogs } from "../../src/evaluate/from-logs.js";
import { forage } from "../support/cli.js";
import { fromJsonLines, scratchDir, scratchFile } from "../support/files.js";
import { withServer } from "../support/in-process.js";
import { RETURN_TRIP } from "../support/maps.js";

/** Line 1 is the header, 2 the map, 3 its call, 4 a move into a wall, 5 a refusal, and 6 to 9 moves. */
function playedLog() {
  return withServer([RETURN_TRIP], {}, async ({ next, walk, refusal, call, logDir }) => {
    await next();
    await walk("left");
    await refusal("move");
    await walk("up", "right");
    await call("submit_action_batch", { actions: ["right", "right"] });
    await walk("left");
    return readFileSync(join(logDir, "s.jsonl"), "utf8").trimEnd().split("\n");
  });
}

const evaluate = (lines) => evaluateLogs([scratchFile("s.jsonl", `${lines.join("\n")}\n`)]);

test.each([
  ["a move, everywhere in its line", 7, /"right"/g, '"down"'],
  ["a move, only as it arrived", 7, '"right"', '"left"'],
  ["one wall for another, only as applied", 4, '"action":"left"', '"action":"down"'],
  ["a move in a batch", 8, '["right","right"]', '["right","left"]'],
  ["an outcome", 4, ',"invalid":true', ""],
  ["an activation", 8, '"activated":["A"]', '"activated":["G"]'],
  ["a success", 9, '"at":[2,1]', '"at":[2,1],"status":"success"'],
  ["an unseen wall of the map", 2, '".###"', '".##."'],
  ["the budget", 2, '"budget":15', '"budget":99'],
  ["the episode", 6, '"episode":1', '"episode":2'],
  ["a line cut short", 6, /.{9}$/, ""],
  ["the last line into bad JSON", 9, /}$/, ",}"],
  ["a newer format", 1, "forage-log/1", "forage-log/2"],
])("editing %s is reported with its line", async (_, line, from, to) => {
  const lines = await playedLog();
  const edited = lines.with(line - 1, lines[line - 1].replace(from, to));
  expect(edited).not.toEqual(lines);
  expect(evaluate(edited)).toMatchObject({
    episodes: [],
    errors: [expect.stringContaining(`s.jsonl, line ${line}:`)],
  });
});

test("removing or doubling any line but the last is reported with its line", async () => {
  const lines = await playedLog();
  for (let index = 0; index < lines.length - 1; index++) {
    expect(evaluate(lines.toSpliced(index, 1))).toMatchObject({
      episodes: [],
      errors: [expect.stringContaining(`line ${index + 1}:`)],
    });
    expect(evaluate(lines.toSpliced(index, 0, lines[index])).errors).toEqual([
      expect.stringContaining(`line ${index + 2}:`),
    ]);
  }
});

test("a log joined into one line is an error, and not a torn header that resuming would remove", async () => {
  expect(evaluate([(await playedLog()).join("\r")]).errors).toEqual([expect.stringContaining("line 1:")]);
});

test("wording is not checked", async () => {
  const lines = await playedLog();
  const reworded = lines.with(4, lines[4].replace("No step was spent.", "That was free."));
  expect(reworded).not.toEqual(lines);
  expect(evaluate(reworded).episodes[0].row).toEqual(evaluate(lines).episodes[0].row);
});

test("one bad file does not stop the others, but the status is 2", async () => {
  const [lines, dir] = [await playedLog(), scratchDir()];
  writeFileSync(join(dir, "bad.jsonl"), lines.toSpliced(5, 1).join("\n"));
  writeFileSync(join(dir, "good.jsonl"), lines.join("\r\n"));
  const { code, stdout, stderr } = await forage(["evaluate", dir, "--format", "jsonl"]);
  expect(code).toBe(2);
  expect(fromJsonLines(stdout)).toMatchObject([{ id: "s.1", steps: 6 }]);
  expect(stderr).toMatch(/^error: .*bad\.jsonl, line 6: [^\n]*\n$/);
});
