import { once } from "node:events";
import { lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { generateMap } from "../../src/suite/generate/generate-map.js";
import { loadSuite } from "../../src/suite/read-suite.js";
import { forage, startForage } from "../support/cli.js";
import { serve } from "../support/client.js";
import { fromJsonLines, scratchDir, scratchFile, toJsonLines } from "../support/files.js";

const generate = (...args) => forage(["generate", ...args]);
const onPosix = test.skipIf(process.platform === "win32");

test("with no flags it prints the library's default map", async () => {
  expect(await generate()).toEqual({ code: 0, stdout: toJsonLines([generateMap()]), stderr: "" });
});

test("it writes --count maps for each combination of levels, each level once", async () => {
  const levels = ["--exploration", "Low, high,low", "--tasks", "easy", "--tasks", "hard"];
  const { stdout } = await generate(...levels, "--exploitation", "high", "--count", "2", "--seed", "7");
  const expected = ["low", "high"].flatMap((exploration) =>
    ["easy", "hard"].flatMap((tasks) =>
      [0, 1].map((index) => generateMap({ exploration, exploitation: "high", tasks, seed: 7, index })),
    ),
  );
  expect(fromJsonLines(stdout)).toEqual(expected);
});

test.each(["mine.jsonl", "mine.jsonl.gz"])("--out %s is a suite, in a folder made for it", async (name) => {
  const path = join(scratchDir(), "new folder", name);
  const { code, stdout, stderr } = await generate("--count", "2", "--out", path);
  expect({ code, stdout, stderr }).toEqual({
    code: 0,
    stdout: "",
    stderr: `Wrote 2 maps of 1 profile to ${path}.\n`,
  });
  expect(loadSuite(path).maps).toEqual([generateMap(), generateMap({ index: 1 })]);
  expect(readFileSync(path)[0] === 0x1f).toBe(name.endsWith(".gz"));
  expect(readdirSync(dirname(path))).toEqual([name]);
});

test.each([
  [["--tasks", "hard,hardr"], /--tasks cannot be "hardr"\. Did you mean "hard(er)?"\?/],
  [["--exploitation", "low,"], /--exploitation cannot be "". Use low, medium or high/],
  [["--count", "0"], /--count cannot be "0"/],
  [["--count", "1e12"], /from 1 to 1000000/],
  [["--count", "600000", "--tasks", "easy,hard"], /1200000 maps, and the limit is 1000000/],
])("%j is refused, and the old file stays", async (args, message) => {
  const path = scratchFile("old.jsonl", "old");
  const { code, stderr } = await generate(...args, "--out", path);
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
  expect(readFileSync(path, "utf8")).toBe("old");
});

test("a folder as --out is refused before any map is drawn", async () => {
  const folder = scratchDir();
  const { code, stderr } = await generate("--count", "1000000", "--out", folder);
  expect(stderr).toContain(`${folder} was not written`);
  expect(code).toBe(2);
});

test("it stops quietly when its reader does", async () => {
  const { child, done } = startForage(["generate", "--count", "1000000"]);
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: "" });
});

onPosix("Ctrl-C leaves the old file, and nothing beside it", async () => {
  const path = scratchFile("old.jsonl", "old");
  const { child, done } = startForage(["generate", "--count", "1000000", "--out", path]);
  await expect.poll(() => readdirSync(dirname(path)), { timeout: 60_000 }).toHaveLength(2);
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
  expect(readdirSync(dirname(path))).toEqual(["old.jsonl"]);
  expect(readFileSync(path, "utf8")).toBe("old");
});

onPosix("--out writes through a link", async () => {
  const [path, link] = [scratchFile("old.jsonl", "old"), join(scratchDir(), "link.jsonl")];
  symlinkSync(path, link);
  await generate("--out", link);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(loadSuite(path).maps).toEqual([generateMap()]);
});

test("no reply shows a shipped map's canary or id", async () => {
  const [{ canary, id }] = loadSuite("quick").maps;
  const { raw } = await serve({ args: ["--suite", "quick", "--memory", "summary", "--feedback", "step"] });
  const replies = JSON.stringify([
    await raw("request_next_batch", {}),
    await raw("move", { direction: "up" }),
    await raw("probe_batch", { queries: ["summary", "map"] }),
    await raw("request_next_batch", { give_up: true }),
  ]);
  expect(replies).not.toContain("isError");
  for (const secret of [...canary.split(":"), id]) expect(replies).not.toContain(secret);
});
