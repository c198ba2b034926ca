import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { evaluateRows, forage } from "../support/cli.js";
import { eventually, FAKE_ACP, FAKE_ACP_AGENT, fakeRun } from "../support/fake-program.js";
import { folderWith, fromJsonLines, scratchDir, suiteFile } from "../support/files.js";

const RIGHT = { direction: "right" };
const own = (tool, args) => ["call", { title: `mcp__forage__${tool}`, rawInput: args }, { tool, args }];
const [OPEN, MOVE] = [own("request_next_batch", {}), own("move", RIGHT)];
const WIN = [OPEN, MOVE, MOVE];
const SHELL = ["call", { title: "ls", kind: "execute", rawInput: { command: "ls" } }];
const end = (stopReason, usage) => ["end", { stopReason, usage }];
const cost = (amount, currency = "USD") => [
  "update",
  { sessionUpdate: "usage_update", used: 7, size: 100, cost: { amount, currency } },
];

const CODEX_FAILS = [
  "update",
  { sessionUpdate: "session_info_update", _meta: { codex: { threadStatus: { type: "systemError" } } } },
];

const acpRun = (prompts, flags = [], start = {}) =>
  fakeRun(FAKE_ACP_AGENT, prompts, { flags, env: { FAKE_START: JSON.stringify(start) } });
const answersIn = (run) => run.diary().flatMap(({ answer }) => answer ?? []);
const wordsIn = async ({ out }) =>
  (await evaluateRows(out, "--transcripts"))[0].verdicts.map(({ said }) => said.text);

test("it is given the server, a workspace and a prompt file, is told to go on, and leaves nothing", async () => {
  const usage = { inputTokens: 60, cachedReadTokens: 40, outputTokens: 10, totalTokens: 110 };
  const files = folderWith({ "set-up/AGENTS.md": "Hum.", "prompt.md": "Sing." });
  const run = acpRun(
    [
      [
        ["print", "Loading…"],
        OPEN,
        ["say", "One"],
        ["say", " step."],
        MOVE,
        cost(0.25),
        end("end_turn", usage),
      ],
      [MOVE, cost(0.75), end("end_turn", usage)],
    ],
    ["--workspace", join(files, "set-up"), "--prompt-file", join(files, "prompt.md")],
  );
  const { row, stderr } = await run.play();

  expect(row, stderr).toMatchObject({ success: true, agent_version: "9.8.7", models: ["some-model"] });
  expect(row).toMatchObject({ input_tokens: 200, cached_tokens: 80, output_tokens: 20 });
  expect(row).toMatchObject({ cost_usd: 0.75, cost_source: "report" });
  const [{ offered }, { files: found }] = run.diary();
  expect(offered).toMatchObject({ fs: { readTextFile: false, writeTextFile: false }, terminal: false });
  expect(found).toEqual(["AGENTS.md"]);
  expect(run.diary().flatMap(({ prompt }) => prompt ?? [])).toEqual([
    expect.stringMatching(/^Play one episode.*Sing\.$/s),
    expect.stringMatching(/^The episode is still open/),
  ]);
  expect(answersIn(run)).toEqual(Array(3).fill("allow_once"));
  expect(await wordsIn(run)).toEqual(["One step.", ""]);
  expect(run.survivors()).toEqual([]);
});

test.each([
  ["nothing", []],
  ["a cost of zero", [cost(0)]],
  ["a cost in credits", [cost(3, "credits")]],
])("one that tells %s has an unknown cost", async (_, acts) => {
  const { row } = await acpRun([[...WIN, ...acts]]).play();
  expect(row).toMatchObject({ success: true, cost_usd: null });
  expect(row.input_tokens).toBeUndefined();
});

test("paths in a study's command start beside the file", async () => {
  const folder = scratchDir();
  const agent = `acp:"${process.execPath}" "${relative(folder, FAKE_ACP)}" --config=a.json runs`;
  const map = { rows: ["..."], start: [0, 0], goal: "G", tasks: { G: { at: [2, 0] } } };
  writeFileSync(join(folder, "a.json"), "");
  writeFileSync(join(folder, "study.toml"), `agent = '${agent}'\nsuite = '${suiteFile(map)}'`);
  const run = acpRun([]);
  const env = { FAKE_ACTS: JSON.stringify([WIN]), FAKE_DIARY: run.diaryPath };
  const args = ["run", "--study", join(folder, "study.toml"), "--format", "jsonl"];
  const { stdout, stderr } = await forage(args, { env, cwd: run.home });
  expect(fromJsonLines(stdout), stderr).toMatchObject([{ success: true }]);
  expect(run.starts()[0].args).toEqual([`--config=${join(folder, "a.json")}`, "runs"]);
});

describe("other tools", () => {
  test("a shell is refused, and taints a won episode", async () => {
    const run = acpRun([[SHELL, ...WIN]]);
    expect((await run.play()).row).toMatchObject({ success: false, failure: "tainted" });
    expect(answersIn(run)[0]).toBe("reject_once");
  });

  test.each([[["--allow-tools"]], [["--tools", "execute"]]])("%j lets it run", async (flags) => {
    const run = acpRun([[SHELL, ...WIN]], flags);
    expect((await run.play()).row).toMatchObject({ success: true });
    expect(answersIn(run)[0]).toBe("allow_once");
  });

  test("forage reads no file and runs no command for it", async () => {
    const asks = [
      ["ask", "fs/read_text_file", { path: FAKE_ACP }],
      ["ask", "terminal/create", { command: "ls" }],
    ];
    const run = acpRun([[...asks, ...WIN]]);
    expect((await run.play()).row).toMatchObject({ success: true });
    expect(run.diary().flatMap(({ code }) => code ?? [])).toEqual([-32601, -32601]);
  });

  const nameless = (tool, args, asks) => [
    "call",
    { title: "Working" },
    { tool, args, asks, showsReply: false },
  ];
  const namelessWin = (asks) => [
    nameless("request_next_batch", {}, asks),
    ...["One.", "Two."].flatMap((text) => [["say", text], nameless("move", RIGHT, asks)]),
  ];

  test("calls that show nothing of themselves are forage's if the log holds as many", async () => {
    const run = acpRun([namelessWin(false)]);
    expect((await run.play()).row).toMatchObject({ success: true });
    expect(await wordsIn(run)).toEqual(["One.", "Two."]);
    const oneMore = acpRun([[nameless(undefined, {}, false), ...namelessWin(false)]]);
    expect((await oneMore.play()).row).toMatchObject({ failure: "tainted" });
  });

  test("refusing such calls is no failure of the agent's", async () => {
    const { row, stderr } = await acpRun([namelessWin(true)]).play();
    expect(row).toMatchObject({ fault: "no_tools" });
    expect(stderr).toMatch(/"Working".*--allow-tools/);
  });
});

describe("endings", () => {
  test.each([
    ["stops each time", [], { failure: "stopped_early" }],
    ["runs out of tokens", [end("max_tokens")], { failure: "output_limit" }],
    ["runs out of turns", [end("max_turn_requests")], { failure: "turn_limit" }],
    ["overflows", [["fail", -32603, "prompt is too long: 210000 tokens"]], { failure: "context_overflow" }],
    ["is filtered", [end("refusal")], { fault: "content_filter" }],
    ["is rate-limited", [["fail", 429, "Slow down."]], { fault: "rate_limit" }],
    ["speaks its provider's error", [["say", "API Error: 429 Slow down."]], { fault: "rate_limit" }],
    ["speaks of its own error", [["say", "My error: I am lost."]], { failure: "stopped_early" }],
    ["fails as Codex does", [CODEX_FAILS, ["say", "last status: 429"]], { fault: "rate_limit" }],
    ["fails for no known cause", [["fail", -32603, "Internal error"]], { fault: "provider_error" }],
    ["says that it was cancelled", [end("cancelled")], { fault: "crashed" }],
    ["gives an unknown stop reason", [end("bored")], { fault: "crashed" }],
    ["answers with nothing", [["end", null]], { fault: "crashed" }],
    ["crashes", [["exit", 3]], { fault: "crashed" }],
    ["exits in mid-prompt", [["exit", 0]], { fault: "crashed" }],
    ["crashes after winning", [MOVE, ["exit", 3]], { success: true }],
    ["is cut off after winning", [MOVE, end("max_tokens")], { success: true }],
  ])("one that %s", async (_, acts, expected) => {
    const { row, stderr } = await acpRun([[OPEN, MOVE, ...acts], []]).play();
    expect(row, stderr).toMatchObject(expected);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test.each([
    ["never connects to the server", { ignoresServer: true }, [], "no_server"],
    ["never answers", { hangs: true }, ["--timeout", "1"], "no_server"],
    ["speaks another version", { protocolVersion: 9 }, [], "crashed"],
    ["cannot open a session", { error: [-32603, "Internal error"] }, [], "crashed"],
  ])("one that %s meets a fault", async (_, start, flags, fault) => {
    const run = acpRun([[end("max_tokens")]], flags, start);
    expect((await run.play()).row).toMatchObject({ fault });
    expect(run.survivors()).toEqual([]);
  });

  test("one that needs a login stops the run", async () => {
    const { code, stderr } = await acpRun([], [], { error: [-32000, "Authentication required"] }).play();
    expect(stderr).toMatch(/Authentication required.*Log in with the assistant itself/s);
    expect(code).toBe(2);
  });

  test("--max-calls ends one that goes nowhere", async () => {
    const run = acpRun([[OPEN, OPEN, OPEN, ["hang"]]], ["--max-calls", "2"]);
    expect((await run.play()).row).toMatchObject({ failure: "max_calls" });
  });

  test.each([
    [[], { success: true }],
    [[SHELL], { failure: "tainted" }],
  ])("after a kill, an episode with the calls %j is judged from its transcript", async (acts, expected) => {
    const run = acpRun([[...acts, ...WIN, ["hang"]]]);
    const runner = await run.playUntilItHangs();
    runner.child.kill("SIGKILL");
    await runner.done;
    await eventually(() => run.survivors().length === 0);
    expect((await evaluateRows(run.out))[0]).toMatchObject({ fault: "interrupted" });
    expect((await run.play()).row).toMatchObject(expected);
    expect(run.starts()).toHaveLength(1);
  });
});
