import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { framesOf, replayTo } from "../replay/support.js";
import { evaluateJson, evaluateRows, forage, ROOT } from "../support/cli.js";
import { scratchDir } from "../support/files.js";
import { HOSTILE_WORDS, playWithReasons, SAID } from "./support.js";

const printed = async (...args) => {
  const { code, stdout, stderr } = await forage(args);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return stdout;
};

test("any client's reason, reasoning and thought stand beside its verdicts, episode by episode", async () => {
  const logDir = await playWithReasons();
  const { episodes } = await evaluateJson(logDir, "--steps", "--transcripts");
  expect(episodes.map(({ verdicts }) => verdicts.map(({ said }) => said))).toEqual(SAID);
  expect((await evaluateRows(logDir, "--steps"))[0].verdicts[0]).not.toHaveProperty("said");

  const flat = await printed(
    "evaluate",
    logDir,
    "--rows",
    "steps",
    "--transcripts",
    "--columns",
    "step,said.text,said.reasoning",
  );
  expect(flat).toMatch(
    /^step,said.text,said.reasoning\n1,Off I go.,\n2,,Back and forth.\n3,,Back and forth.\n4,"'=1\+1/,
  );
});

test("the table and the replay print a turn's words once, under its steps, as text", async () => {
  const logDir = await playWithReasons();
  const table = await printed("evaluate", logDir, "--transcripts");
  expect(table).toMatch(
    /step 2, left: exploration error.*\n.*\n {4}│ Reasoned \(steps 2 to 3\): Back and forth.\n/,
  );
  const replay = await printed("replay", logDir, "--episode", "first", "--transcripts");
  expect(replay).toMatch(/Step 1, right.*\n +│ Said: Off I go.\n/);
  expect(replay.match(/Back and forth/g)).toHaveLength(1);
  for (const text of [table, replay]) {
    expect(text).toContain("\\u001b[31m");
    expect(text).toMatch(/\n +│ Step 9: no error\n/);
  }
  expect(await printed("replay", logDir, "--episode", "first")).not.toContain("Off I go");
});

test("a still and an animation show the words", async () => {
  const args = [await playWithReasons(), "--episode", "first"];
  const svg = (await replayTo("svg", [...args, "--transcripts", "--step", "4"])).bytes.toString();
  expect(svg).toContain("Reasoned: Back and forth.");
  expect(svg).toContain("&#60;script&#62;");
  expect(svg).not.toContain("<script");

  const frames = [...framesOf((await replayTo("gif", [...args, "--transcripts"])).bytes)];
  const heightOf = async (...flags) => (await replayTo("gif", [...args, ...flags])).bytes.readUInt16LE(8);
  expect(frames).toHaveLength(SAID[0].length + 2);
  expect(await heightOf("--transcripts")).toBeGreaterThan(await heightOf());
});

test("a report holds the words only under the flag", async () => {
  const logDir = await playWithReasons();
  const contentOf = async (...flags) => {
    const out = join(scratchDir(), "report.html");
    await printed("report", logDir, "--out", out, ...flags);
    const page = readFileSync(out, "utf8");
    expect(page).not.toContain(HOSTILE_WORDS.slice(0, 20));
    const packed = [...page.matchAll(/type="application\/gzip" id="\w+">([^<]*)/g)];
    return page + packed.map(([, text]) => gunzipSync(Buffer.from(text, "base64")));
  };
  expect(await contentOf("--transcripts")).toContain("Off I go.");
  expect(await contentOf()).not.toContain("Off I go.");
});

test("agents that keep no words get one hint, and no fault", async () => {
  const finished = join(ROOT, "tests", "fixtures", "release-0.1.0", "finished");
  const { code, stderr } = await forage([
    "evaluate",
    join(finished, "baselines"),
    join(finished, "command"),
    "--transcripts",
  ]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/^warning: .*--ask-why.\n$/) });
});
