import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { createModelAgent } from "../../../src/agents/model/model-agent.js";
import { resolveCondition } from "../../../src/conditions/condition.js";
import { CORRIDOR, SOLUTION, table } from "./support.js";

const LEADERBOARD = { preset: "leaderboard" };
const STUMBLE = [{ text: "Right, I think." }, { text: '{"move":"up"}' }];

/** After an invalid answer, a wall and the solution. Written by Python's json.dumps, as is ODD_NAMES_RECORD. */
const RECORDS = [
  '{"activated": [], "discovered": [], "goal": "G", "legal_moves": ["right"], "newly_activated": [], "newly_activated_successors": {}, "newly_discovered": [], "newly_discovered_prerequisites": {}, "newly_discovered_successors": {}, "position": [0, 0], "t": 0}',
  '{"activated": [], "discovered": [], "goal": "G", "legal_moves": ["right"], "newly_activated": [], "newly_activated_successors": {}, "newly_discovered": [], "newly_discovered_prerequisites": {}, "newly_discovered_successors": {}, "position": [0, 0], "t": 1}',
  '{"activated": [], "discovered": [], "goal": "G", "legal_moves": ["right"], "newly_activated": [], "newly_activated_successors": {}, "newly_discovered": [], "newly_discovered_prerequisites": {}, "newly_discovered_successors": {}, "position": [0, 0], "t": 2}',
  '{"activated": [], "discovered": ["G"], "goal": "G", "legal_moves": ["left", "right"], "newly_activated": [], "newly_activated_successors": {}, "newly_discovered": ["G"], "newly_discovered_prerequisites": {"G": [["A"]]}, "newly_discovered_successors": {"G": []}, "position": [1, 0], "t": 3}',
  '{"activated": [], "discovered": ["G"], "goal": "G", "legal_moves": ["left", "right"], "newly_activated": [], "newly_activated_successors": {}, "newly_discovered": [], "newly_discovered_prerequisites": {}, "newly_discovered_successors": {}, "position": [2, 0], "t": 4}',
  '{"activated": ["A"], "discovered": ["A", "G"], "goal": "G", "legal_moves": ["left"], "newly_activated": ["A"], "newly_activated_successors": {"A": ["G"]}, "newly_discovered": ["A"], "newly_discovered_prerequisites": {"A": [[]]}, "newly_discovered_successors": {"A": ["G"]}, "position": [3, 0], "t": 5}',
  '{"activated": ["A"], "discovered": ["A", "G"], "goal": "G", "legal_moves": ["left", "right"], "newly_activated": [], "newly_activated_successors": {}, "newly_discovered": [], "newly_discovered_prerequisites": {}, "newly_discovered_successors": {}, "position": [2, 0], "t": 6}',
];
const ODD_NAMES = ["9", "10", "__proto__", "Ａ", "🍅", 'é, "x": y'];
const ODD_NAMES_RECORD = String.raw`{"activated": ["10", "9", "__proto__", "\u00e9, \"x\": y", "\uff21", "\ud83c\udf45"], "discovered": ["10", "9", "__proto__", "\u00e9, \"x\": y", "\uff21", "\ud83c\udf45"], "goal": "G", "legal_moves": ["right"], "newly_activated": ["10", "9", "__proto__", "\u00e9, \"x\": y", "\uff21", "\ud83c\udf45"], "newly_activated_successors": {"10": ["G"], "9": ["G"], "__proto__": ["G"], "\u00e9, \"x\": y": ["G"], "\uff21": ["G"], "\ud83c\udf45": ["G"]}, "newly_discovered": ["10", "9", "__proto__", "\u00e9, \"x\": y", "\uff21", "\ud83c\udf45"], "newly_discovered_prerequisites": {"10": [[]], "9": [[]], "__proto__": [[]], "\u00e9, \"x\": y": [[]], "\uff21": [[]], "\ud83c\udf45": [[]]}, "newly_discovered_successors": {"10": ["G"], "9": ["G"], "__proto__": ["G"], "\u00e9, \"x\": y": ["G"], "\uff21": ["G"], "\ud83c\udf45": ["G"]}, "position": [0, 0], "t": 0}`;

const toldIn = ({ messages }) => messages.filter(({ role }) => role !== "assistant").map(({ text }) => text);

test.each(["compatible", "openai", "anthropic", "google"])(
  "each user message is the authors' record, also after an invalid answer or a wall: %s",
  async (provider) => {
    const { play, requests } = await table({ provider, flags: LEADERBOARD, script: STUMBLE });
    expect(await play()).toMatchObject({ reason: "played_out" });
    expect(requests.map(toldIn)).toEqual(RECORDS.map((_, turn) => RECORDS.slice(0, turn + 1)));
    expect(requests[0].tools).toEqual([]);
    expect(requests[0].system).toMatch(/prerequisites.*successors.*\{"move":"up"\}/);
    expect(requests[0].system).not.toMatch(/unlocks/);
  },
);

test("names are ordered and escaped as Python does it", async () => {
  const tasks = Object.fromEntries(ODD_NAMES.map((name) => [name, { at: [0, 0] }]));
  const map = { ...CORRIDOR, tasks: { ...tasks, G: { at: [1, 0], needs: [ODD_NAMES] } } };
  const { play, requests } = await table({ map, flags: LEADERBOARD });
  await play();
  expect(toldIn(requests[0])).toEqual([ODD_NAMES_RECORD]);
});

test("under --history, the first message is the record that the oldest turn kept was answering", async () => {
  const script = [...STUMBLE, ...SOLUTION.map((move) => ({ text: JSON.stringify({ move }) }))];
  const { play, requests } = await table({ flags: { ...LEADERBOARD, history: "2" }, script });
  await play();
  expect(requests.map(toldIn)).toEqual(
    RECORDS.map((_, turn) => RECORDS.slice(Math.max(0, turn - 2), turn + 1)),
  );
});

test.each(["kept", "lost"])(
  "a resumed episode is sent the same records, with its transcript %s",
  async (transcript) => {
    const stop = new AbortController();
    const script = (_, index) => (index === 6 ? (stop.abort() ?? { fault: "hang" }) : STUMBLE[index]);
    const { play, requests, transcriptPath } = await table({ flags: LEADERBOARD, script });
    await play({ signal: stop.signal });
    if (transcript === "lost") rmSync(transcriptPath);
    const { notes } = await play();
    expect(requests.slice(7).map(toldIn)).toEqual([RECORDS]);
    expect(notes.flatMap(({ prompt }) => prompt ?? [])).toEqual([requests[0].system]);
  },
);

test("a flag that departs from the preset still takes effect", async () => {
  const flags = { ...LEADERBOARD, protocol: "tools", maxBatch: "4", memory: "summary", feedback: "step" };
  const script = [
    undefined,
    { calls: [{ name: "submit_action_batch", args: { actions: ["right", "right"] } }] },
  ];
  const { play, requests } = await table({ flags, script });
  await play();
  const records = toldIn(requests[2]).flatMap((text) => text.split("\n").map((line) => JSON.parse(line)));
  expect(records.map(({ t, memory, verdict }) => [t, memory?.visited.length, verdict?.error])).toEqual([
    [0, 1, undefined],
    [1, 2, false],
    [2, undefined, false],
    [3, 4, false],
  ]);
});

test("only the leaderboard's preset has no timeout, and the flag still sets one", async () => {
  const timeoutOf = (flags) =>
    createModelAgent("compatible/m", flags, resolveCondition(flags)).settings.timeout;
  const flags = [LEADERBOARD, { ...LEADERBOARD, timeout: "5" }, { preset: "paper" }, { timeout: "none" }];
  expect(flags.map(timeoutOf)).toEqual([null, 5, 3600, null]);
});

test("--system-prompt is the whole system prompt, and --prompt-file still follows it", async () => {
  const systemPrompt = { name: "rules.txt", text: "Find G." };
  const promptFile = { name: "advice.txt", text: "Be quick." };
  for (const [flags, system] of [
    [{ ...LEADERBOARD, systemPrompt }, "Find G."],
    [{ systemPrompt, promptFile }, "Find G.\n\nBe quick."],
  ]) {
    const { play, requests } = await table({ flags });
    await play();
    expect([...new Set(requests.map((request) => request.system))]).toEqual([system]);
  }
});
