import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evaluateRows } from "../support/cli.js";
import { CONNECT, eventually, fakeRun, WIN } from "../support/fake-program.js";
import { fromJsonLines } from "../support/files.js";

const AGENT = "assistant:claude";

const INIT = ["print", { type: "system", subtype: "init", session_id: "talk-1", model: "some-model" }];
const usage = {
  input_tokens: 10,
  cache_creation_input_tokens: 20,
  cache_read_input_tokens: 70,
  output_tokens: 5,
};
const result = (fields = {}) => ["print", { type: "result", is_error: false, usage, ...fields }];
const failure = (text, status) => result({ is_error: true, result: text, api_error_status: status });
const uses = (name, parent = null) => [
  "print",
  {
    type: "assistant",
    parent_tool_use_id: parent,
    message: { content: [{ type: "tool_use", id: "t", name }] },
  },
];

test("an assistant that stops is told to go on, in one conversation and an empty folder", async () => {
  const turn = [INIT, CONNECT, uses("mcp__forage__move"), ["move", "right"], result()];
  const run = fakeRun(`${AGENT}/vendor/model`, [turn]);
  const { row } = await run.play();

  expect(row).toMatchObject({ success: true, input_tokens: 200, cached_tokens: 140, output_tokens: 10 });
  expect(row.condition).toMatchObject({ model: "vendor/model", nudges: 3, allow_tools: false });
  const [first, second] = run.starts();
  expect(first).toMatchObject({ files: [], cwd: second.cwd });
  expect(existsSync(first.cwd)).toBe(false);
  expect(first.args.join(" ")).toMatch(/--tools {2}--model vendor\/model$/);
  expect(second.args.join(" ")).toMatch(/still open.* --resume talk-1$/);
  expect(fromJsonLines(run.transcript())[0]).toMatchObject({ program: "claude", version: "9.8.7" });
  expect(run.records().find(({ note }) => note).note).toMatchObject({ models: ["some-model"], nudges: 1 });
});

test("one that never plays has failed once its nudges are spent", async () => {
  const run = fakeRun(AGENT, [[INIT, CONNECT, result()]], { flags: ["--nudges", "1"] });
  expect(await run.play()).toMatchObject({ code: 0, row: { failure: "stopped_early" } });
  expect(run.starts()).toHaveLength(2);
});

test.each([
  [{ fault: "no_server" }, [INIT, result()]],
  [{ fault: "rate_limit" }, [INIT, CONNECT, failure("You've hit your limit", 429), ["exit", 1]]],
  [{ failure: "context_overflow" }, [INIT, CONNECT, failure("Prompt is too long", 400), ["exit", 1]]],
  [{ failure: "tainted", success: false }, [INIT, CONNECT, uses("Read", "sub-agent"), WIN, result()]],
  [{ failure: "tainted" }, [INIT, CONNECT, uses("Bash"), failure("Overloaded", 529), ["exit", 1]]],
])("an episode ends as %o", async (ending, acts) => {
  const run = fakeRun(AGENT, [acts]);
  expect(await run.play()).toMatchObject({ code: ending.fault ? 1 : 0, row: ending });
  expect(run.starts()).toHaveLength(1);
});

test("--allow-tools is a condition of its own, and nothing in it is tainted", async () => {
  const run = fakeRun(AGENT, [[INIT, CONNECT, uses("Bash"), WIN, result()]], { flags: ["--allow-tools"] });
  expect((await run.play()).row).toMatchObject({ success: true, condition: { allow_tools: true } });
  expect(run.records().find(({ note }) => note).note.other_tools).toEqual(["Bash"]);
});

test("a bad key stops the run, whatever the assistant would retry or say as it is ended", async () => {
  const retry = ["print", { type: "system", subtype: "api_retry", error_status: 401, error: "denied" }];
  const lastWords = ["lastWords", { type: "result", is_error: true, result: "Interrupted" }];
  const run = fakeRun(AGENT, [[INIT, lastWords, retry, retry, retry, ["hang"]]], {
    flags: ["--repeats", "3"],
  });
  expect(await run.play()).toMatchObject({ code: 2, stderr: expect.stringContaining("claude auth login") });
  expect(run.starts()).toHaveLength(1);
  expect(run.survivors()).toEqual([]);
});

test.each([
  ["assistant:codex", "npm install -g @openai/codex"],
  ["assistant:claude", 'claude is not logged in. Run "claude auth login"'],
  ["assistant:claud", 'Did you mean "claude"?'],
  ["assistant:opencode/gpt-5", "assistant:opencode/PROVIDER/MODEL"],
])("%s is refused before the run", async (agent, message) => {
  const run = fakeRun(agent, [], { env: { ANTHROPIC_API_KEY: undefined } });
  expect(await run.play()).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(run.starts()).toEqual([]);
});

test("a key in the user's settings counts as a login, and is shown nowhere", async () => {
  const key = "from-the-settings-file";
  const acts = [INIT, CONNECT, ["complain", key], WIN];
  const run = fakeRun(AGENT, [acts], { env: { ANTHROPIC_API_KEY: undefined } });
  mkdirSync(join(run.home, ".claude"));
  const settings = join(run.home, ".claude", "settings.json");

  writeFileSync(settings, `{"env": {"ANTHROPIC_AUTH_TOKEN": ${key}}}`);
  const { code, stderr } = await run.play();
  expect([code, stderr.includes(settings), stderr.includes(key)]).toEqual([2, true, false]);

  writeFileSync(settings, `\uFEFF{"env": {"ANTHROPIC_AUTH_TOKEN": "${key}"}}`);
  expect((await run.play()).row).toMatchObject({ success: true });
  expect(run.transcript() + JSON.stringify(run.starts())).not.toContain(key);
});

describe.skipIf(process.platform === "win32")("a runner killed between the win and its check", () => {
  async function killedAfter(tool) {
    const run = fakeRun(AGENT, [
      [INIT, CONNECT, uses(tool), WIN, ["hang"]],
      [INIT, CONNECT, WIN],
    ]);
    const { child } = await run.playUntilItHangs();
    await eventually(() => run.transcript().includes(tool));
    child.kill("SIGKILL");
    await eventually(() => !existsSync(run.starts()[0].cwd));
    return run;
  }

  test("leaves no success behind, and finds the taint when it resumes", async () => {
    const run = await killedAfter("Bash");
    expect(await evaluateRows(run.out)).toMatchObject([{ fault: "interrupted" }]);
    expect((await run.play()).rows).toMatchObject([{ success: false, failure: "tainted" }]);
  });

  test("keeps a clean win", async () => {
    const run = await killedAfter("mcp__forage__move");
    expect((await run.play()).rows).toMatchObject([{ success: true }]);
    expect(run.starts()).toHaveLength(1);
  });

  test("plays again if the transcript is gone", async () => {
    const run = await killedAfter("Bash");
    rmSync(run.transcriptPath());
    expect((await run.play()).rows).toMatchObject([{ fault: "interrupted" }, { success: true, attempt: 2 }]);
  });
});
