import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { evaluateLogs } from "../../src/evaluate/from-logs.js";
import { withWords } from "../../src/evaluate/words.js";
import { remarkAt } from "../../src/transcript/said.js";
import { PROVIDERS, SOLUTION, table } from "../agents/model/support.js";
import { ROOT } from "../support/cli.js";
import { fromJsonLines, logsIn, scratchDir, toJsonLines } from "../support/files.js";
import { moveCall } from "../support/mock-model.js";
import { SILENCE, SPOKEN_WORDS } from "../support/spoken-episode.js";

const FIXTURES = join(ROOT, "tests", "fixtures");
const ASSISTANTS = ["claude", "codex", "gemini", "opencode"];

/** The words at each step of each episode, and the warnings. */
function read(path) {
  const warnings = [];
  const episodes = withWords(evaluateLogs([path]).episodes, (warning) => warnings.push(warning)).map(
    ({ row, remarks }) => {
      const own = remarks();
      return Array.from({ length: row.steps }, (_, index) => {
        const { text, reasoning } = remarkAt(own, index + 1) ?? SILENCE;
        return { text, reasoning };
      });
    },
  );
  return { said: episodes[0], episodes, warnings };
}

/** A copy of what a real assistant left after `SPOKEN_TURNS`, less its paths and chatter on stderr. */
function recorded(name) {
  const folder = scratchDir();
  cpSync(join(FIXTURES, "spoken-episodes", name), folder, { recursive: true });
  const [log] = logsIn(folder);
  const transcript = log.replace(/jsonl$/, "transcript.ndjson");
  const edit = (change, path = transcript) => writeFileSync(path, change(readFileSync(path, "utf8")));
  return { log, transcript, edit };
}

const keeping = (test) => (text) => toJsonLines(fromJsonLines(text).filter(test));
const FROM_LOG_ALONE = SPOKEN_WORDS.map((_, index) =>
  index === 3 ? { ...SILENCE, text: "A reason." } : SILENCE,
);

describe.each(ASSISTANTS)("a transcript of %s", (name) => {
  test("gives each step the words of its turn, zipped too", () => {
    const { log, transcript } = recorded(name);
    expect(read(log)).toMatchObject({ said: SPOKEN_WORDS, warnings: [] });
    writeFileSync(`${transcript}.gz`, gzipSync(readFileSync(transcript)));
    rmSync(transcript);
    expect(read(log)).toMatchObject({ said: SPOKEN_WORDS, warnings: [] });
  });

  test("with events alone, as release 0.1.0 kept it, gives what they make certain", () => {
    const { log, edit } = recorded(name);
    edit(keeping(({ type }) => type !== "turn"));
    const expected = {
      // Neither second call of a turn can be told from a turn without words.
      codex: SPOKEN_WORDS.with(3, FROM_LOG_ALONE[3]).with(7, SILENCE),
      gemini: SPOKEN_WORDS.map(({ text }) => ({ text, reasoning: "" })),
    };
    expect(read(log)).toMatchObject({ said: expected[name] ?? SPOKEN_WORDS, warnings: [] });
  });

  test("cut short anywhere gives no step another's words", () => {
    const { log, transcript } = recorded(name);
    const whole = readFileSync(transcript);
    for (let length = 0; length < whole.length; length += 997) {
      writeFileSync(transcript, whole.subarray(0, length));
      const { said, warnings } = read(log);
      if (whole[length] !== 10 && whole[length - 1] !== 10) expect(warnings, `at ${length}`).toHaveLength(1);
      for (const [index, { text, reasoning }] of said.entries()) {
        expect(SPOKEN_WORDS[index].text).toContain(text);
        expect(SPOKEN_WORDS[index].reasoning).toContain(reasoning);
      }
    }
  });

  test("that is ahead of its log is read as far as the log goes", () => {
    const { log, edit } = recorded(name);
    edit((text) => text.slice(0, text.lastIndexOf("\n", text.indexOf('"tool":"calculator"')) + 1), log);
    expect(read(log)).toMatchObject({ said: SPOKEN_WORDS.slice(0, 7), warnings: [] });
  });

  test.each([
    ["is missing", "it is missing", ({ transcript }) => rmSync(transcript)],
    [
      "is another agent's",
      "it is of the session",
      ({ transcript }) => cpSync(recorded(name === "claude" ? "codex" : "claude").transcript, transcript),
    ],
    [
      "is of another play of the same session",
      "disagrees with the log at step 3",
      ({ edit }) => edit((text) => text.replaceAll('"direction":"left"', '"direction":"up"')),
    ],
    ["is damaged", "line 2 is not valid JSON", ({ edit }) => edit((text) => text.replace("\n", "\nnoise\n"))],
    [
      "is of a later format",
      "does not know its format",
      ({ edit }) => edit((text) => text.replace("transcript/1", "transcript/2")),
    ],
  ])("that %s gives no words, and says so", (_, warning, spoil) => {
    const files = recorded(name);
    spoil(files);
    expect(read(files.log)).toMatchObject({
      said: FROM_LOG_ALONE,
      warnings: [expect.stringContaining(warning)],
    });
  });
});

describe("a model's transcript", () => {
  const probe = { name: "probe_batch", args: { queries: ["map"] } };
  const batch = { name: "submit_action_batch", args: { actions: ["right", "right", "left"] } };
  const script = [
    { text: "Looking.", calls: [probe] },
    { text: "Thinking aloud." },
    { text: "First.", reasoning: "Why first.", calls: [probe, moveCall("right")] },
    { text: "Refused.", calls: [{ name: "move", args: {} }] },
    { calls: [moveCall("right")] },
    { text: "Batch.", calls: [batch] },
    { text: "Last.", calls: [moveCall("left"), moveCall("left")] },
  ];

  test.each(Object.keys(PROVIDERS))("from %s gives each step the words of its turn", async (provider) => {
    const { play, log } = await table({ provider, script });
    await play();
    // OpenAI sends its reasoning encrypted.
    const reasoning = provider === "openai" ? "" : "Why first.";
    const [first, ...rest] = ["First.", "", "Batch.", "Last.", "Last."].map((text) => ({ ...SILENCE, text }));
    expect(read(log)).toMatchObject({ said: [{ ...first, reasoning }, ...rest], warnings: [] });
  });

  test("under the text protocol gives the answer, readable or not", async () => {
    const answers = ["I wonder.", "", ...SOLUTION.map((move) => JSON.stringify({ move }))];
    const said = answers.map((text, index) => ({ text, reasoning: `Thought ${index}` }));
    const { play, log } = await table({ script: said, flags: { protocol: "text" } });
    await play();
    expect(read(log)).toMatchObject({ said, warnings: [] });
  });

  test("of another play with the very same moves gives no words", async () => {
    const [one, other] = [await table({ script }), await table({ script })];
    await one.play();
    await other.play();
    cpSync(other.transcriptPath, one.transcriptPath);
    expect(read(one.log)).toMatchObject({
      said: SOLUTION.map(() => SILENCE),
      warnings: [expect.stringContaining("holds none of the log's moves")],
    });
  });

  test("that was rebuilt from the log puts no words in the model's mouth", async () => {
    const { play, log, transcriptPath } = await table({ flags: { protocol: "text" } });
    await play();
    const records = fromJsonLines(readFileSync(log, "utf8"));
    writeFileSync(
      log,
      toJsonLines(records.slice(0, records.indexOf(records.filter(({ steps }) => steps)[2]))),
    );
    rmSync(transcriptPath);
    await play();
    expect(read(log).said.map(({ text }) => text !== "")).toEqual([false, false, true, true, true]);
  });

  test("of release 0.1.0 matches every move of its log", () => {
    const finished = join(FIXTURES, "release-0.1.0", "finished");
    for (const name of readdirSync(finished).filter((folder) => folder.startsWith("model-"))) {
      const { episodes, warnings } = read(join(finished, name));
      expect(
        warnings.filter((warning) => !warning.includes("found no words")),
        name,
      ).toEqual([]);
      if (name === "model-text") for (const { text } of episodes.flat()) expect(text).toMatch(/^\{"move":/);
    }
  });
});
