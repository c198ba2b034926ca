import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { resolveSetup } from "../../src/session/setup.js";
import { SessionStore } from "../../src/session/store.js";
import { corridors, LOSE, trajectories } from "../evaluate/results.js";
import { evaluateJson, forage } from "../support/cli.js";
import { logsIn, recordsOf, scratchDir, scratchFile, suiteFile, toJsonLines } from "../support/files.js";
import { CAREFUL, mockAgent, runFolder } from "./support.js";

const benchmarkSuite = (...splits) =>
  suiteFile(
    ...corridors(splits.length).map(({ budget: _, ...map }, index) => ({
      ...map,
      benchmark: { version: "v3", split: splits[index], episode_sha256: String(index).repeat(64) },
    })),
  );

async function submission(out) {
  const { code, stdout, stderr } = await forage(["export", out, "--to", "explo2"]);
  expect(code, stderr).toBe(0);
  return { ...JSON.parse(stdout).run, stderr };
}

function removeTranscripts(out) {
  const names = readdirSync(out, { recursive: true }).filter((name) => name.includes(".transcript."));
  expect(names).not.toEqual([]);
  for (const name of names) rmSync(join(out, name));
}

test("a submission quotes the system prompt from the logs alone, and names the split that was played", async () => {
  const { flags } = await mockAgent();
  const { run, out } = runFolder();
  const prompt = scratchFile("authors.txt", "Find the goal.\r\n\r\nAnswer in JSON.\r\n");
  const suite = benchmarkSuite("train", "test", "validation", "test");
  const { rows } = await run(
    flags,
    "--suite",
    suite,
    "--split",
    "test",
    "--preset",
    "leaderboard",
    "--system-prompt",
    prompt,
  );
  expect(rows.map(({ map_id, success }) => `${map_id} ${success}`).sort()).toEqual([
    "map-2 true",
    "map-4 true",
  ]);
  rmSync(prompt);
  removeTranscripts(out);

  const { agent, selection, stderr } = await submission(out);
  expect(agent.prompt).toBe("Find the goal.\n\nAnswer in JSON.");
  expect(selection).toEqual({ split: "test", map_ids: ["map-2", "map-4"] });
  expect(stderr + agent.description).not.toMatch(/warning|departs/);
});

test("one under --preset paper says how it departs, and a log of 0.1.0 takes its prompt from the transcript", async () => {
  const { mock, flags } = await mockAgent();
  const { run, out } = runFolder();
  await run(flags, "--suite", benchmarkSuite("test"), "--preset", "paper");
  const [log] = logsIn(out);
  const records = recordsOf(log);
  writeFileSync(
    log,
    toJsonLines(records.map((record) => (record.note?.prompt ? { ...record, note: {} } : record))),
  );

  const { agent, stderr } = await submission(out);
  expect(agent.prompt).toBe(mock.requests[0].system);
  for (const text of [stderr, agent.description])
    expect(text).toMatch(/--preset leaderboard.*--system-prompt.*3600 s/);
  removeTranscripts(out);
  expect(await submission(out)).toMatchObject({
    agent: { prompt: expect.stringMatching(/^Not recorded/) },
    stderr: expect.stringContaining("asks for the exact prompt"),
  });
});

test("each --system-prompt is an arm, shown by its file's name, in which --strategy is not read", async () => {
  const { mock, flags } = await mockAgent();
  const prompts = ["one", "two"].flatMap((name) => ["--system-prompt", scratchFile(`${name}.txt`, name)]);
  const { rows, stderr } = await runFolder().run(
    flags,
    "--suite",
    benchmarkSuite("test"),
    prompts,
    "--strategy",
    "base,balance",
  );
  expect(rows.map(({ file_names }) => file_names.system_prompt).sort()).toEqual(["one.txt", "two.txt"]);
  expect(new Set(mock.requests.map(({ system }) => system))).toEqual(new Set(["one", "two"]));
  expect(stderr).toContain("--strategy changes no agent's play here: it is not read under --system-prompt");
});

test("--limit picks within a split, and a session keeps its split on a server that has none", async () => {
  const suite = benchmarkSuite("train", "test", "test");
  expect(resolveSetup({ suite }, { split: "test", limit: 1 }).maps.map(({ id }) => id)).toEqual(["map-2"]);

  const logs = scratchDir();
  const mapsDealt = (selection) => {
    const store = new SessionStore(logs, resolveSetup({ suite }, selection));
    const session = store.open("one");
    const count = session.history.episodes.length + 1;
    session.answer(
      { tool: "request_next_batch", arguments: { count } },
      () => session.topUp(count, false) ?? { body: {} },
    );
    store.close();
    return session.history.episodes.map(({ dealt }) => dealt.map.id);
  };
  expect([mapsDealt({ split: "test" }), mapsDealt({})]).toEqual([["map-2"], ["map-2", "map-3"]]);
  const { code, stderr } = await forage([
    "serve",
    "--suite",
    suite,
    "--log-dir",
    logs,
    "--session",
    "one",
    "--split",
    "train",
  ]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("--split was test, and is now train")]);
});

test.each([
  [["--split", "train"], 'has no train map. It has only "test"'],
  [["--split", "tset"], "Use train, validation or test"],
  [["--split", "test", "--map", "map-2"], "the test split of the suite"],
  [["--split", "test", "--suite", "quick"], "Only the benchmark's own files have splits"],
  [["--split", "test", "--suite", "fresh"], 'cannot pick from "fresh"'],
])("%j is refused: %s", async (flags, message) => {
  const { code, stderr } = await runFolder().attempt(CAREFUL, "--suite", benchmarkSuite("test", null), flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("budget_on_success is the mean over successes alone", async () => {
  const { groups } = await evaluateJson(...trajectories({ mixed: ["RR", "XXXXRR", LOSE], loser: [LOSE] }));
  expect(groups).toMatchObject([
    { budget_used: expect.closeTo(0.6), budget_on_success: expect.closeTo(0.4) },
    { budget_used: 1, budget_on_success: null },
  ]);
});
