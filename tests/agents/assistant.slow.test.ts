import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evaluateJson, evaluateRows } from "../support/cli.js";
import { CONNECT, eventually, fakeRun, WIN } from "../support/fake-program.js";
import { folderWith, fromJsonLines, logsIn, toJsonLines } from "../support/files.js";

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

const MOVE = uses("mcp__forage__move");
const answer = (fields) => [
  "print",
  {
    type: "user",
    message: { role: "user", content: [{ type: "tool_result", tool_use_id: "t", ...fields }] },
  },
];
const denied = (content = "Permission to use mcp__forage__move has been denied.") =>
  answer({ is_error: true, content });
const says = (model) => ["print", { type: "assistant", message: { model, content: [{ type: "text" }] } }];
// gh:anthropics/claude-code/issues/88392
const NO_TOOLS = ["print", { ...INIT[1], tools: [], mcp_servers: [{ name: "forage", status: "connected" }] }];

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
  [{ fault: "no_server" }, [NO_TOOLS, result()]],
  [{ fault: "no_tools" }, [NO_TOOLS, CONNECT, uses("Bash"), result()]],
  [{ fault: "no_tools" }, [INIT, CONNECT, MOVE, ["move", "right"], answer(), MOVE, denied(), result()]],
  [{ fault: "no_tools" }, [INIT, CONNECT, ...Array(5).fill([MOVE, denied()]).flat(), ["hang"]]],
  [{ success: true }, [NO_TOOLS, CONNECT, MOVE, WIN, answer(), result()]],
  [{ fault: "provider_error" }, [INIT, CONNECT, failure("Something new."), ["exit", 1]]],
  [{ failure: "turn_limit" }, [INIT, CONNECT, result({ is_error: true, subtype: "error_max_turns" })]],
  [{ models: ["other"], marks: ["other_model"] }, [INIT, CONNECT, says("other"), WIN, result()]],
  [
    { models: ["other"], marks: ["other_model"] },
    [INIT, CONNECT, WIN, result({ modelUsage: { other: {} } })],
  ],
  [{ fault: "rate_limit" }, [INIT, CONNECT, failure("You've hit your limit", 429), ["exit", 1]]],
  [{ failure: "context_overflow" }, [INIT, CONNECT, failure("Prompt is too long", 400), ["exit", 1]]],
  [{ failure: "tainted", success: false }, [INIT, CONNECT, uses("Read", "sub-agent"), WIN, result()]],
  [{ failure: "tainted" }, [INIT, CONNECT, uses("Bash"), failure("Overloaded", 529), ["exit", 1]]],
])("an episode ends as %o", async (ending, acts) => {
  const run = fakeRun(AGENT, [acts]);
  expect(await run.play()).toMatchObject({ code: ending.fault ? 1 : 0, row: ending });
  expect(run.starts()).toHaveLength(1);
});

test.each([
  ["the server refused", [MOVE, ["move", "sideways"], denied("No such direction.")]],
  ["the assistant refused for its arguments", [MOVE, denied("InputValidationError: direction is missing")]],
])("stopping after a call that %s is the agent's doing", async (_, acts) => {
  const run = fakeRun(AGENT, [[INIT, CONNECT, ...acts, result()]], { flags: ["--nudges", "0"] });
  expect((await run.play()).row).toMatchObject({ failure: "stopped_early" });
});

const RETRY = ["print", { type: "system", subtype: "api_retry", error_status: 529, error: "overloaded" }];
const chatter = (times) =>
  Array(times)
    .fill([says("some-model"), ["wait", 100]])
    .flat();

test.each([
  [{ fault: "connection" }, "never answers", [says("some-model"), ["hang"]]],
  [{ failure: "timeout" }, "keeps answering", chatter(300)],
  [{ failure: "timeout", success: false }, "wins too late", [["wait", 7500], WIN, result()]],
  [{ failure: "timeout" }, "runs a tool of its own", [uses("Bash"), ["hang"]]],
])("at the timeout, it ends as %o if its model %s", async (ending, _, acts) => {
  const run = fakeRun(AGENT, [[INIT, CONNECT, ...acts]], { flags: ["--timeout", "7", "--allow-tools"] });
  expect((await run.play()).row).toMatchObject(ending);
});

test("time in which the provider was failing is not counted", async () => {
  const outage = [["wait", 1000], RETRY, says("some-model"), uses("mcp__forage__calculator"), answer()];
  const acts = [INIT, says("some-model"), ...Array(9).fill(outage).flat(), CONNECT, WIN];
  const { row } = await fakeRun(AGENT, [acts], { flags: ["--timeout", "8"] }).play();
  expect(row).toMatchObject({ success: true });
});

test("--allow-tools is a condition of its own, in which any tool may be used", async () => {
  const run = fakeRun(AGENT, [[INIT, CONNECT, uses("Bash"), WIN, result()]], { flags: ["--allow-tools"] });
  expect((await run.play()).row).toMatchObject({ success: true, condition: { allow_tools: true } });
  expect(run.records().find(({ note }) => note).note.other_tools).toEqual(["Bash"]);
});

test("an edited workspace or tool list is played anew, and is a group of its own", async () => {
  const folder = folderWith({ "CLAUDE.md": "One." });
  const run = fakeRun(AGENT, [[INIT, CONNECT, uses("Read"), WIN, result()]], {
    flags: ["--workspace", folder],
  });
  const first = await run.play("--tools", "Read");
  expect(first.row).toMatchObject({ success: true, condition: { tools: "Read", allow_tools: false } });
  expect(first.stderr).toContain("reaches whatever your account can");
  expect((await run.play("--tools", "Read")).stderr).toContain("Nothing to do");
  writeFileSync(join(folder, "CLAUDE.md"), "Two.");
  await run.play("--tools", "Read");
  expect((await run.play("--tools", "Write")).row).toMatchObject({ failure: "tainted" });

  expect(run.starts().map(({ files }) => files)).toEqual(Array(3).fill(["CLAUDE.md"]));
  expect((await evaluateJson(run.out)).groups).toHaveLength(3);
});

test("a --program that is not there stops the run before any other is played", async () => {
  const run = fakeRun(AGENT, [[INIT, CONNECT, WIN]], {
    flags: ["--program", "claude", "--program", "next/claude"],
  });
  expect(await run.play()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Give --program the path"),
  });
  expect(run.starts()).toEqual([]);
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

  test("reads a transcript that ends in NUL bytes", async () => {
    const run = await killedAfter("Bash");
    appendFileSync(run.transcriptPath(), "\0".repeat(512));
    expect((await run.play()).rows).toMatchObject([{ failure: "tainted" }]);
  });

  test("plays again if the transcript is gone", async () => {
    const run = await killedAfter("Bash");
    rmSync(run.transcriptPath());
    expect((await run.play()).rows).toMatchObject([{ fault: "interrupted" }, { success: true, attempt: 2 }]);
  });
});

describe("a transcript that is ahead of its log is not judged past it", () => {
  const step = [MOVE, ["move", "right"], answer()];
  const tainted = [INIT, CONNECT, ...step, ...step, uses("Bash")];

  test("when the log was removed", async () => {
    const run = fakeRun(AGENT, [tainted, [INIT, CONNECT, WIN]]);
    await run.play();
    rmSync(logsIn(run.out)[0]);
    expect((await run.play()).rows).toMatchObject([{ success: true }]);
    expect(run.transcript()).not.toContain("Bash");
  });

  test("when the log lost its last lines", async () => {
    const run = fakeRun(AGENT, [tainted, [INIT, CONNECT, WIN]]);
    await run.play();
    const records = run.records();
    const kept = records.slice(0, records.findIndex(({ tool }) => tool === "move") + 1);
    writeFileSync(logsIn(run.out)[0], toJsonLines(kept));
    expect((await run.play()).rows).toMatchObject([{ fault: "interrupted" }, { success: true, attempt: 2 }]);
  });
});
