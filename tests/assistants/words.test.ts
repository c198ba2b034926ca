import { describe, expect, test } from "vitest";
import { fromJsonLines } from "../support/files.js";
import { SPOKEN_TURNS, SPOKEN_WORDS } from "../support/spoken-episode.js";
import { moves, OPEN, play } from "./support/episode.js";
import { ASSISTANTS } from "./support/logins.js";

async function wordsOf({ user }) {
  const { stdout, stderr } = await user.forage("evaluate", "run", "--transcripts", "--format", "jsonl");
  expect(stderr).toBe("");
  return fromJsonLines(stdout)[0].verdicts.map(({ said }) => said);
}

describe.each(ASSISTANTS)("%s", (name) => {
  test("has at each step the words of the turn that made it", async () => {
    const played = await play(name, SPOKEN_TURNS);
    expect(played.row, played.stderr).toMatchObject({ success: true });
    expect(await wordsOf(played)).toEqual(SPOKEN_WORDS);
  });

  test("has them when each reply comes with a picture", async () => {
    const map = { rows: [".", ".", "."], start: [0, 0], goal: "G", tasks: { G: { at: [0, 2] } } };
    const turns = moves("forward", "forward").map((turn, index) => ({
      ...turn,
      text: `Text ${index}`,
      thought: `Thought ${index}`,
    }));
    const played = await play(name, [OPEN, ...turns, { text: "Done." }], {
      map,
      flags: ["--world", "voxel"],
    });
    expect(await wordsOf(played)).toEqual(turns.map(({ text, thought }) => ({ text, reasoning: thought })));
  });
});
